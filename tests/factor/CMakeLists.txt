breakeven_add_plugin(factor-faults SOURCES faults.c FOLDER "${CMAKE_CURRENT_BINARY_DIR}")
breakeven_leave_unsanitized(factor-faults)

breakeven_add_test(factor_cpu SOURCES cpu.c LIBRARIES be_test_support
  DEPENDS factor factor-lapack factor-faults)
target_compile_definitions(test_factor_cpu PRIVATE FACTOR_FAULTS="$<TARGET_FILE:factor-faults>")

breakeven_add_test(factor_gpu SOURCES gpu.c LIBRARIES be_test_support
  DEPENDS factor factor-cusolver factor-cublas LABELS gpu)
