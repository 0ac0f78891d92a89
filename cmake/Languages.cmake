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
