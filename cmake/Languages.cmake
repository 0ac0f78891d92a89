# C and OpenMP are required. C++, which only peers need, and CUDA are used where they work.
# Sets BREAKEVEN_HAVE_CXX, and what BreakevenCuda sets.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 9)
  message(WARNING "gcc is ${CMAKE_C_COMPILER_VERSION}, and the oldest that is known to work is 9. "
    "If the build fails, name a newer one, as in CC=gcc-12 CXX=g++-12")
endif()
include(BreakevenOpenMP)

include(CheckLanguage)
if(NOT CMAKE_CXX_COMPILER)
  unset(CMAKE_CXX_COMPILER CACHE) # look again: one may have been installed since
endif()
check_language(CXX)
set(BREAKEVEN_HAVE_CXX OFF)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  set(BREAKEVEN_HAVE_CXX ON)
endif()

include(BreakevenCuda)
