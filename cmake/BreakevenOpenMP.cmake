# Defines OpenMP::OpenMP_C, which the worker and every plugin need.

find_package(OpenMP REQUIRED COMPONENTS C)

# CMake misreads the link line of a compiler unpacked under a path with spaces, and so lacks these.
if(NOT CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
  execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-multiarch
    OUTPUT_VARIABLE CMAKE_LIBRARY_ARCHITECTURE OUTPUT_STRIP_TRAILING_WHITESPACE)
  target_link_options(OpenMP::OpenMP_C INTERFACE ${OpenMP_C_FLAGS})
endif()
