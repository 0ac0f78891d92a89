cmake_minimum_required(VERSION 3.22...4.0)
project(Breakeven VERSION 1.1.0 LANGUAGES C
  DESCRIPTION "Finds the size from which the GPU is worth it")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Languages)
set(CMAKE_INSTALL_DOCDIR share/doc/breakeven CACHE PATH "Where the manual is installed")
include(GNUInstallDirs)
include(Dependencies)
include(Diagnostics) # after the dependencies, so that fetched code keeps its own flags
include(CompilerCache)
include(BreakevenPlugin)
include(Testing)

add_library(be_headers INTERFACE)
target_include_directories(be_headers INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
set_target_properties(be_headers PROPERTIES EXPORT_NAME headers)
add_library(Breakeven::headers ALIAS be_headers)
set(BREAKEVEN_PLUGIN_FOLDER "${PROJECT_BINARY_DIR}/lib/breakeven/plugins")
set(Breakeven_DIR "${PROJECT_BINARY_DIR}/lib/cmake/Breakeven")

add_subdirectory(core)
add_subdirectory(cpu)
add_subdirectory(gpu)
add_subdirectory(plots)
add_subdirectory(plugins)

# The launcher chooses what to build from this list.
get_property(bundled_plugins GLOBAL PROPERTY BREAKEVEN_PLUGINS)
file(GENERATE OUTPUT plugins.txt CONTENT "$<JOIN:${bundled_plugins},\n>\n")
include(Install)
include(Packages)

add_executable(Breakeven::harness ALIAS harness)
if(NOT SKBUILD) # pip has no use for the examples' binaries
  add_subdirectory(examples)
endif()
if(BREAKEVEN_TESTS)
  add_subdirectory(tests)
endif()
