# Configures only where the real project's CUDA parts would: see BreakevenCuda.cmake.
cmake_minimum_required(VERSION 3.22...4.0)
project(CudaTrial LANGUAGES C CUDA)
find_package(CUDAToolkit REQUIRED)
