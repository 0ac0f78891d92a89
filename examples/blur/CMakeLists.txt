cmake_minimum_required(VERSION 3.22...4.0)
project(blur LANGUAGES C)

find_package(Breakeven 1 REQUIRED)
breakeven_add_plugin(blur SOURCES plugin.c pgm.c CUDA_SOURCES cuda.cu)
