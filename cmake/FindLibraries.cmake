# Functions that find installed libraries, and pass over those that are too old.

# Sets `result` to the numbers in the definitions of these macros, joined by dots.
function(_breakeven_read_version folder headers macros result)
  set(numbers "")
  foreach(header IN LISTS headers)
    foreach(macro IN LISTS macros)
      file(STRINGS "${folder}/${header}" definition REGEX "^#define ${macro} ")
      string(REGEX MATCH "[0-9][0-9.]*" number "${definition}")
      list(APPEND numbers ${number})
    endforeach()
  endforeach()
  list(JOIN numbers . version)
  set(${result} "${version}" PARENT_SCOPE)
endfunction()

# breakeven_find_library(NAME HEADER [STATIC] LIBRARIES library... [FOLDERS subfolder...]
#   OLDEST version {VERSION_MACROS macro... [VERSION_HEADERS header...] | DECLARES function})
#
# Defines deps::NAME if the library is installed and new enough. Its version is read from macros in
# HEADER or in VERSION_HEADERS. Some headers hold no version. For those, DECLARES names the newest
# function that we call. pkg-config is not used, since its files hold absolute paths and so cannot be
# unpacked elsewhere.
function(breakeven_find_library name header)
  cmake_parse_arguments(PARSE_ARGV 2 arg STATIC "OLDEST;DECLARES"
    "LIBRARIES;FOLDERS;VERSION_MACROS;VERSION_HEADERS")
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${arg_FOLDERS})
  set(folder "${${name}_INCLUDE_DIR}")
  if(NOT folder)
    return()
  endif()

  set(too_old "")
  if(arg_DECLARES)
    file(STRINGS "${folder}/${header}" declarations REGEX "${arg_DECLARES}")
    if(NOT declarations)
      set(too_old "lacks ${arg_DECLARES}")
    endif()
  else()
    if(NOT arg_VERSION_HEADERS)
      set(arg_VERSION_HEADERS ${header})
    endif()
    _breakeven_read_version("${folder}" "${arg_VERSION_HEADERS}" "${arg_VERSION_MACROS}" version)
    if(version VERSION_LESS arg_OLDEST)
      set(too_old "is version ${version}")
    endif()
  endif()
  if(too_old)
    message(NOTICE "The ${name} in ${folder} is not used: it ${too_old}, "
      "and ${arg_OLDEST} or later is needed")
    unset(${name}_INCLUDE_DIR CACHE) # so that a newer one is found once it is installed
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
  target_include_directories(deps::${name} INTERFACE "${folder}")
  target_link_libraries(deps::${name} INTERFACE ${files})
endfunction()

# Puts the folders of a target's shared libraries first in its run path, except the system's folders.
# CMake's INSTALL_RPATH_USE_LINK_PATH puts them last, and leaves out those inside the checkout. The
# target could then be compiled against one version of a library, and load another.
function(breakeven_add_library_run_paths target)
  get_property(libraries TARGET ${target} PROPERTY LINK_LIBRARIES)
  foreach(library IN LISTS libraries)
    set(files "${library}")
    if(library MATCHES "^deps::")
      get_property(files TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES)
    endif()
    list(FILTER files INCLUDE REGEX "\\.so[.0-9]*$")
    foreach(file IN LISTS files)
      cmake_path(GET file PARENT_PATH folder)
      if(folder AND NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
        get_property(others TARGET ${target} PROPERTY INSTALL_RPATH)
        set_property(TARGET ${target} PROPERTY INSTALL_RPATH "${folder}" ${others})
      endif()
    endforeach()
  endforeach()
endfunction()

# Defines deps::hwloc if hwloc is installed and new enough. Debian keeps the header with the version
# in a folder for each architecture, apart from the others.
#
# The static library is taken if it needs only libudev, as Debian's does, so that a package runs on a
# machine without hwloc. Other builds of it may need libxml2, or even CUDA.
function(breakeven_find_hwloc oldest)
  find_path(hwloc_MAIN_INCLUDE_DIR hwloc.h)
  breakeven_find_library(hwloc hwloc/autogen/config.h LIBRARIES hwloc
    OLDEST ${oldest} VERSION_MACROS HWLOC_VERSION)
  if(NOT TARGET deps::hwloc)
    unset(hwloc_MAIN_INCLUDE_DIR CACHE)
    return()
  endif()
  target_include_directories(deps::hwloc INTERFACE "${hwloc_MAIN_INCLUDE_DIR}")

  include(CheckFunctionExists)
  cmake_path(REPLACE_FILENAME hwloc_LIBRARY libhwloc.a OUTPUT_VARIABLE archive)
  set(CMAKE_REQUIRED_LIBRARIES "${archive}" -l:libudev.so.1 -pthread ${CMAKE_DL_LIBS} m)
  check_function_exists(hwloc_topology_load hwloc_LINKS_STATICALLY)
  if(hwloc_LINKS_STATICALLY)
    set_property(TARGET deps::hwloc PROPERTY INTERFACE_LINK_LIBRARIES ${CMAKE_REQUIRED_LIBRARIES})
  endif()
endfunction()

# Defines deps::cupti if the CUDA toolkit has both CUPTI's library and its header. NVIDIA's runfile
# installer puts the header in extras/CUPTI/include, where CMake 3.22 does not look. No folder outside
# the toolkit is searched, since a header there would belong to another release of CUDA.
function(breakeven_find_cupti)
  find_path(cupti_INCLUDE_DIR cupti.h NO_DEFAULT_PATH
    PATHS ${CUDAToolkit_INCLUDE_DIRS} "${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include")
  if(NOT TARGET CUDA::cupti OR NOT cupti_INCLUDE_DIR)
    message(STATUS "CUDA: the toolkit has no CUPTI, so `harness profile` cannot trace kernels")
    return()
  endif()
  add_library(deps::cupti INTERFACE IMPORTED GLOBAL)
  target_include_directories(deps::cupti INTERFACE "${cupti_INCLUDE_DIR}")
  target_link_libraries(deps::cupti INTERFACE CUDA::cupti)
endfunction()
