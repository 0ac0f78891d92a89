breakeven_add_plugin(gemm-faults SOURCES faults.c FOLDER "${CMAKE_CURRENT_BINARY_DIR}")
breakeven_leave_unsanitized(gemm-faults)

breakeven_add_test(gemm_check SOURCES test_check.c LIBRARIES be_test_support
  DEPENDS gemm gemm-faults)
target_compile_definitions(test_gemm_check PRIVATE GEMM_FAULTS="$<TARGET_FILE:gemm-faults>")

add_library(old-core MODULE old_core.c)
breakeven_add_test(gemm_cpu SOURCES test_cpu.c LIBRARIES be_test_support
  DEPENDS gemm gemm-openblas gemm-mkl old-core)
target_compile_definitions(test_gemm_cpu PRIVATE OLD_CORE="$<TARGET_FILE:old-core>")
# CTest learns no cost for a test that skips a case, and would leave this one to run alone at the end.
set_tests_properties(gemm_cpu PROPERTIES COST 20)

breakeven_add_test(gemm_gpu SOURCES test_gpu.c LIBRARIES be_test_support DEPENDS gemm gemm-cublas
  LABELS gpu)
