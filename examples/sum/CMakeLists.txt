cmake_minimum_required(VERSION 3.22...4.0)
project(sum LANGUAGES C)

find_package(Breakeven 1 REQUIRED)
breakeven_add_plugin(sum SOURCES plugin.c CUDA_SOURCES cuda.cu)
