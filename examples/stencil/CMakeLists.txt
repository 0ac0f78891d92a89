cmake_minimum_required(VERSION 3.22...4.0)
project(stencil LANGUAGES C)

find_package(Breakeven 1 REQUIRED)
breakeven_add_plugin(stencil SOURCES plugin.c grid.c CUDA_SOURCES cuda.cu heat.cu)
