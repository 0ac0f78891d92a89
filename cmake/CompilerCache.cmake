# Compiles through ccache where it is installed. By default only a build with tests does so, since
# it is developers who compile the same files again and again.

option(BREAKEVEN_CCACHE "Compile through ccache if it is installed" ${BREAKEVEN_TESTS})
find_program(BREAKEVEN_CCACHE_PROGRAM ccache)

if(BREAKEVEN_CCACHE AND BREAKEVEN_CCACHE_PROGRAM)
  # CCACHE_BASEDIR lets checkouts in different folders share their results.
  # CCACHE_DEPEND makes ccache compare whole source files, and not the preprocessor's output. nvcc
  # preprocesses a file once for each architecture, and ccache would see only one of these outputs.
  foreach(language C CXX CUDA)
    if(NOT CMAKE_${language}_COMPILER_LAUNCHER)
      set(CMAKE_${language}_COMPILER_LAUNCHER
        env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_DEPEND=1 "${BREAKEVEN_CCACHE_PROGRAM}")
    endif()
  endforeach()
endif()
