breakeven_add_plugin(gemm
  SOURCES plugin.c reference.c spread.c
          cpu/variants.c cpu/blocked.c cpu/epilogue.c cpu/avx512.c cpu/avx2.c cpu/portable.c
          cpu/neon.c
  CUDA_SOURCES cuda/cuda.cu cuda/ladder.cu cuda/reference.cu)

# tf32x3 and fp16x3 have architectures of their own: sm_80, whose PTX serves every later GPU, sm_90a
# for wgmma, and any newer ones asked for. So a build made with no GPU in sight runs at full speed on
# an H100.
if(BREAKEVEN_HAVE_CUDA)
  set(architectures ${CMAKE_CUDA_ARCHITECTURES})
  list(FILTER architectures INCLUDE REGEX "^[0-9][0-9][0-9]")
  list(PREPEND architectures 80 90a-real)
  add_library(gemm-tensor OBJECT tensor/variants.cu)
  target_link_libraries(gemm-tensor PRIVATE Breakeven::headers)
  set_target_properties(gemm-tensor PROPERTIES CUDA_ARCHITECTURES "${architectures}"
    CUDA_VISIBILITY_PRESET hidden)
  target_link_libraries(gemm PRIVATE gemm-tensor)
endif()

breakeven_add_plugin(gemm-openblas SOURCES peers/openblas.c cpu/epilogue.c)
if(TARGET deps::openblas)
  target_compile_definitions(gemm-openblas PRIVATE WITH_OPENBLAS)
  target_link_libraries(gemm-openblas PRIVATE deps::openblas)
endif()

# Intel's package on PyPI has only the file whose name ends in a version.
find_library(MKL_LIBRARY NAMES mkl_rt libmkl_rt.so.3 libmkl_rt.so.2 NAMES_PER_DIR
  DOC "libmkl_rt, or a library with MKL inside it, such as PyTorch's libtorch_cpu.so")
breakeven_add_plugin(gemm-mkl SOURCES peers/mkl.c cpu/epilogue.c)
if(MKL_LIBRARY)
  target_compile_definitions(gemm-mkl PRIVATE WITH_MKL)
  target_link_libraries(gemm-mkl PRIVATE "${MKL_LIBRARY}")
endif()

breakeven_add_plugin(gemm-cublas SOURCES peers/cublas.c)
if(TARGET CUDA::cublasLt)
  target_compile_definitions(gemm-cublas PRIVATE GEMM_WITH_CUBLAS)
  target_link_libraries(gemm-cublas PRIVATE CUDA::cublasLt CUDA::cudart_static)
endif()

# Lets the compiler turn the activations' comparisons into vector selects. No result changes.
set_source_files_properties(cpu/epilogue.c PROPERTIES COMPILE_OPTIONS -fno-trapping-math)

# On Arm, gcc moves loads ahead before it assigns registers, and then has to spill a sum of the tile.
set_source_files_properties(cpu/neon.c PROPERTIES
  COMPILE_OPTIONS $<$<C_COMPILER_ID:GNU>:-fno-schedule-insns>)
