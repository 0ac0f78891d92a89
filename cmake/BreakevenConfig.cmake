# find_package(Breakeven) gives:
#
#   breakeven_add_plugin()    see BreakevenPlugin.cmake
#   BREAKEVEN_PLUGIN_FOLDER   where it puts plugins: the project's build folder, unless already set
#   BREAKEVEN_HAVE_CUDA       whether a working toolkit was found, and the CUDA language enabled
#   Breakeven::headers        <breakeven/plugin.h>
#   Breakeven::harness        the program

if(NOT BREAKEVEN_PLUGIN_FOLDER)
  set(BREAKEVEN_PLUGIN_FOLDER "${PROJECT_BINARY_DIR}")
endif()
if(TARGET Breakeven::headers) # an enclosing project has done the rest
  return()
endif()

cmake_policy(VERSION 3.22...4.0)
enable_language(C)
include("${CMAKE_CURRENT_LIST_DIR}/BreakevenTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/BreakevenOpenMP.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/BreakevenCuda.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/BreakevenPlugin.cmake")
