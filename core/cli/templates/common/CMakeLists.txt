cmake_minimum_required(VERSION 3.22...4.0)
project(@NAME@ LANGUAGES C)

find_package(Breakeven 1 REQUIRED HINTS "@PACKAGE@")

# SOURCES may be C, C++ and Fortran. CUDA_SOURCES are left out where there is no CUDA toolkit.
breakeven_add_plugin(@NAME@ SOURCES @SOURCES@ CUDA_SOURCES cuda.cu)
