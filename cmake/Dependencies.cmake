# Defines deps::jansson, deps::hwloc and, if BREAKEVEN_TESTS, deps::cmocka. The optional libraries,
# deps::hwy, deps::openblas, deps::fftw and deps::cupti, are defined only where they are found. A
# library that is too old counts as missing. docs/building.md lists the same oldest versions.

include(FindLibraries)

# What scripts/install unpacked. Unlike a RUNPATH, an RPATH also serves the libraries' own needs.
set(_unpacked "${PROJECT_SOURCE_DIR}/.deps/root/usr")
if(EXISTS "${_unpacked}")
  # CMake searches the variable before the environment, but the user's own prefixes must come first.
  cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST _own_prefixes)
  list(APPEND CMAKE_PREFIX_PATH ${_own_prefixes} "${_unpacked}")
  set(_libraries "${_unpacked}/lib/${CMAKE_LIBRARY_ARCHITECTURE}")
  list(APPEND CMAKE_BUILD_RPATH "${_libraries}")
  list(APPEND CMAKE_INSTALL_RPATH "${_libraries}")
  add_link_options(LINKER:--disable-new-dtags)
endif()

# Static where there is the choice, so that an install runs on a machine which lacks it.
breakeven_find_library(jansson jansson.h STATIC LIBRARIES jansson
  OLDEST 2.13 VERSION_MACROS JANSSON_VERSION)
breakeven_find_hwloc(2.7) # 2.4 cannot tell the kinds of core in an Arm processor apart
breakeven_find_library(cmocka cmocka.h LIBRARIES cmocka
  OLDEST 1.1.5 DECLARES assert_float_equal)
breakeven_find_library(openblas openblas_config.h LIBRARIES openblas FOLDERS openblas-openmp openblas
  OLDEST 0.3.13 VERSION_MACROS OPENBLAS_VERSION)
breakeven_find_library(fftw fftw3.h LIBRARIES fftw3_omp fftw3f_omp fftw3 fftw3f
  OLDEST 3.3 DECLARES plan_with_nthreads)
if(BREAKEVEN_HAVE_CXX)
  breakeven_find_library(hwy hwy/contrib/sort/vqsort.h LIBRARIES hwy_contrib hwy
    OLDEST 1.0 VERSION_MACROS HWY_MAJOR HWY_MINOR HWY_PATCH VERSION_HEADERS hwy/base.h hwy/highway.h)
endif()
if(BREAKEVEN_HAVE_CUDA)
  breakeven_find_cupti()
endif()

# The program looks for gnuplot each time that it runs, so an old one does not stop the build.
find_package(Gnuplot QUIET)
if(GNUPLOT_VERSION_STRING AND GNUPLOT_VERSION_STRING VERSION_LESS 5.4)
  message(WARNING "gnuplot is ${GNUPLOT_VERSION_STRING}, and drawing charts needs 5.4 or later")
endif()

if(TARGET deps::cmocka)
  option(BREAKEVEN_TESTS "Build the tests" ON)
else()
  option(BREAKEVEN_TESTS "Build the tests" OFF)
endif()

include(Fetch)
if(NOT TARGET deps::jansson)
  breakeven_fetch_jansson()
endif()
if(NOT TARGET deps::hwloc)
  breakeven_fetch_hwloc()
endif()
if(BREAKEVEN_TESTS AND NOT TARGET deps::cmocka)
  breakeven_fetch_cmocka()
endif()
