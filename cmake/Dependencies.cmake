# Defines deps::jansson and, if BREAKEVEN_TESTS, deps::cmocka. The peers' libraries,
# deps::hwy and deps::openblas, are defined only where they are found.

# What scripts/install unpacked. Unlike a RUNPATH, an RPATH also serves the libraries' own needs.
set(_unpacked "${PROJECT_SOURCE_DIR}/.deps/root/usr")
if(EXISTS "${_unpacked}")
  list(APPEND CMAKE_PREFIX_PATH "${_unpacked}")
  set(_libraries "${_unpacked}/lib/${CMAKE_LIBRARY_ARCHITECTURE}")
  list(APPEND CMAKE_BUILD_RPATH "${_libraries}")
  list(APPEND CMAKE_INSTALL_RPATH "${_libraries}/openblas-openmp" "${_libraries}")
  add_link_options(LINKER:--disable-new-dtags)
endif()

# Not through pkg-config, whose files hold absolute paths and so cannot be unpacked elsewhere.
function(breakeven_find_library name header)
  cmake_parse_arguments(PARSE_ARGV 2 arg STATIC "" "LIBRARIES;FOLDERS")
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${arg_FOLDERS})
  if(NOT ${name}_INCLUDE_DIR)
    return()
  endif()
  set(files "")
  foreach(library IN LISTS arg_LIBRARIES)
    set(names ${library})
    if(arg_STATIC)
      list(PREPEND names lib${library}.a)
    endif()
    find_library(${library}_LIBRARY NAMES ${names} NAMES_PER_DIR PATH_SUFFIXES ${arg_FOLDERS})
    if(NOT ${library}_LIBRARY)
      return()
    endif()
    list(APPEND files "${${library}_LIBRARY}")
  endforeach()
  add_library(deps::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(deps::${name} INTERFACE "${${name}_INCLUDE_DIR}")
  target_link_libraries(deps::${name} INTERFACE ${files})
endfunction()

# Static where there is the choice, so that an install runs on a machine which lacks it.
breakeven_find_library(jansson jansson.h STATIC LIBRARIES jansson)
breakeven_find_library(cmocka cmocka.h LIBRARIES cmocka)
breakeven_find_library(openblas openblas_config.h LIBRARIES openblas
  FOLDERS openblas-openmp openblas)
if(BREAKEVEN_HAVE_CXX)
  breakeven_find_library(hwy hwy/contrib/sort/vqsort.h LIBRARIES hwy_contrib hwy)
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
if(BREAKEVEN_TESTS AND NOT TARGET deps::cmocka)
  breakeven_fetch_cmocka()
endif()
