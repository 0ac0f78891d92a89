if(BREAKEVEN_HAVE_CUDA)
  breakeven_add_test(copier_gpu SOURCES gpu.cu LIBRARIES Breakeven::headers OpenMP::OpenMP_C
    LABELS gpu)
  target_compile_options(test_copier_gpu PRIVATE -Xcompiler=-fopenmp)
endif()
