cmake_minimum_required(VERSION 3.22...4.0)
project(spmv LANGUAGES C)

find_package(Breakeven 1 REQUIRED)
breakeven_add_plugin(spmv SOURCES plugin.c CUDA_SOURCES cuda.cu)
