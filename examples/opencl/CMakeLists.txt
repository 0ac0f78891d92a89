cmake_minimum_required(VERSION 3.22...4.0)
project(opencl LANGUAGES C)

find_package(Breakeven 1 REQUIRED)
breakeven_add_plugin(opencl SOURCES plugin.c)

# Without OpenCL's headers and loader, the plugin still builds, and its `opencl` variant is skipped.
find_package(OpenCL QUIET)
if(OpenCL_FOUND)
  target_sources(opencl PRIVATE opencl.c)
  target_compile_definitions(opencl PRIVATE WITH_OPENCL)
  target_link_libraries(opencl PRIVATE OpenCL::OpenCL)
endif()
