# Stands in for the project when a test builds a wheel: it installs a finished build.
cmake_minimum_required(VERSION 3.22)
project(Prebuilt NONE)
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY
  COMMAND \"${CMAKE_COMMAND}\" --install \"$ENV{BUILD}\" --prefix \"\${CMAKE_INSTALL_PREFIX}\")")
