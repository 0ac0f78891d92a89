set(sort "${PROJECT_SOURCE_DIR}/plugins/sort")

add_library(sort_hooks STATIC ${sort}/fill.c ${sort}/check.c ${sort}/serial.c ${sort}/openmp.c
  ${sort}/radix/job.c ${sort}/radix/passes32.c ${sort}/radix/passes64.c
  ${sort}/quick/avx2_32.c ${sort}/quick/avx2_64.c ${sort}/quick/avx512_32.c ${sort}/quick/avx512_64.c)
target_include_directories(sort_hooks PUBLIC ${sort})
target_link_libraries(sort_hooks PUBLIC Breakeven::headers OpenMP::OpenMP_C)

breakeven_add_plugin(sort-faulty SOURCES faulty.c FOLDER "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(sort-faulty PRIVATE sort_hooks)

breakeven_add_test(sort_inputs SOURCES inputs.c point.c LIBRARIES sort_hooks)
breakeven_add_test(sort_radix SOURCES radix.c point.c LIBRARIES sort_hooks)

breakeven_add_test(sort_cpu SOURCES cpu.c LIBRARIES be_test_support sort_hooks
  DEPENDS sort sort-qsort sort-vqsort sort-faulty)
target_compile_definitions(test_sort_cpu PRIVATE FAULTY_PLUGIN="$<TARGET_FILE:sort-faulty>"
  HAVE_HIGHWAY=$<TARGET_EXISTS:deps::hwy>)

breakeven_add_plugin(sort-rare SOURCES rare_inputs.c ${sort}/decimal.c
  CUDA_SOURCES rare_paths.cu ${sort}/textbook.cu FOLDER "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(sort-rare PRIVATE sort_hooks)

breakeven_add_test(sort_gpu SOURCES gpu.c LIBRARIES be_test_support DEPENDS sort sort-cub sort-rare
  LABELS gpu)
