# breakeven_add_plugin(NAME SOURCES file... [CUDA_SOURCES file...] [FOLDER dir])
#
# Adds the target NAME, which builds NAME.so in FOLDER (by default BREAKEVEN_PLUGIN_FOLDER).
# CUDA_SOURCES are compiled, and BE_WITH_CUDA is defined, only if BREAKEVEN_HAVE_CUDA.
# SOURCES may be C, C++ and Fortran, and all are compiled with OpenMP.
#
# CMake silently leaves out a file whose language is not enabled. This is a macro because a function
# cannot enable one.
macro(breakeven_add_plugin)
  _breakeven_languages_of(_breakeven_languages "${ARGV}")
  foreach(_breakeven_language IN LISTS _breakeven_languages)
    if(NOT CMAKE_${_breakeven_language}_COMPILER_LOADED AND NOT _breakeven_language STREQUAL "CUDA")
      enable_language(${_breakeven_language})
    endif()
  endforeach()
  _breakeven_add_plugin(${ARGV})
endmacro()

function(_breakeven_languages_of result files)
  set(endings_C "c")
  set(endings_CXX "C|cc|cpp|CPP|cxx|c\\+\\+")
  set(endings_Fortran "[fF](77|90|95|03|08|or|OR|pp|PP)?")
  set(endings_CUDA "cu")
  set(found "")
  foreach(language C CXX Fortran CUDA)
    if(files MATCHES "\\.(${endings_${language}})(;|$)")
      list(APPEND found ${language})
    endif()
  endforeach()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

function(_breakeven_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER" "SOURCES;CUDA_SOURCES")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "breakeven_add_plugin(${name}): unexpected ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT arg_FOLDER)
    set(arg_FOLDER "${BREAKEVEN_PLUGIN_FOLDER}")
    set_property(GLOBAL APPEND PROPERTY BREAKEVEN_PLUGINS ${name})
  endif()

  add_library(${name} MODULE ${arg_SOURCES})
  if(BREAKEVEN_HAVE_CUDA AND arg_CUDA_SOURCES)
    target_sources(${name} PRIVATE ${arg_CUDA_SOURCES})
    target_compile_definitions(${name} PRIVATE BE_WITH_CUDA)
  endif()
  target_link_libraries(${name} PRIVATE Breakeven::headers OpenMP::OpenMP_C -lm)
  # With no build type CMake does not optimise, and every timing would mislead.
  target_compile_options(${name} PRIVATE $<$<CONFIG:>:-O3>
    $<$<COMPILE_LANGUAGE:C,CXX,Fortran>:-fopenmp> $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fopenmp>)
  # C++ has no quiet way to leave the rest of a descriptor zero.
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-missing-field-initializers>
    $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wno-missing-field-initializers>)
  # Only the entry point is exported: no plugin may bind to another's CUDA runtime.
  target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL)
  set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${arg_FOLDER}"
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)

  get_target_property(sources ${name} SOURCES)
  _breakeven_languages_of(languages "${sources}")
  if("Fortran" IN_LIST languages)
    # Fortran cannot hide its names, so a routine called `step` would lose to the C library's.
    target_link_options(${name} PRIVATE LINKER:-Bsymbolic-functions)
    set_target_properties(${name} PROPERTIES
      Fortran_MODULE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${name}-modules")
  endif()
  _breakeven_record_flags(${name} "${languages}")
endfunction()

# Defines BE_BUILD_FLAGS, which goes into the stored results. A target's options are known only at
# generation time, and one language at a time: hence a header for each, and one that joins them.
function(_breakeven_record_flags target languages)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}-flags")
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  string(REPLACE ";" "," architectures "${CMAKE_CUDA_ARCHITECTURES}")
  set(label_C "C")
  set(label_CXX "C++")
  set(label_Fortran "${CMAKE_Fortran_COMPILER_ID} Fortran ${CMAKE_Fortran_COMPILER_VERSION}")
  set(label_CUDA "nvcc ${CMAKE_CUDA_COMPILER_VERSION} for ${architectures}")

  set(options "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>")
  set(options "$<FILTER:${options},EXCLUDE,^(-Xcompiler=)?-W|-include=|^SHELL:-fopenmp>")
  file(GENERATE OUTPUT "${folder}/$<COMPILE_LANGUAGE>.h"
    CONTENT "#define BE_OPTIONS_$<COMPILE_LANGUAGE> BE_QUOTE($<JOIN:${options}, >)\n")

  set(header "#define BE_QUOTE(...) #__VA_ARGS__\n")
  set(parts "")
  foreach(language IN LISTS languages)
    if(CMAKE_${language}_COMPILER_LOADED)
      string(STRIP "${CMAKE_${language}_FLAGS} ${CMAKE_${language}_FLAGS_${type}}" flags)
      string(REGEX REPLACE "[\\\"]" "\\\\\\0" flags "${flags}")
      string(APPEND header "#include \"${language}.h\"\n")
      list(APPEND parts "\"${label_${language}}: ${flags} \" BE_OPTIONS_${language}")
    endif()
  endforeach()
  list(JOIN parts " \"; \" " parts)
  file(GENERATE OUTPUT "${folder}/all.h" CONTENT "${header}#define BE_BUILD_FLAGS ${parts}\n")

  # From where the compiler runs, since nvcc mangles an apostrophe or a comma in this option.
  if(CMAKE_GENERATOR MATCHES Ninja)
    file(RELATIVE_PATH folder "${CMAKE_BINARY_DIR}" "${folder}")
  else()
    set(folder "${target}-flags")
  endif()
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:C,CXX>:--include=${folder}/all.h>"
    "$<$<COMPILE_LANGUAGE:CUDA>:--pre-include=${folder}/all.h>")
endfunction()
