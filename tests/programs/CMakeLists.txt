add_executable(printer printer.c)
target_compile_definitions(printer PRIVATE _GNU_SOURCE)
breakeven_add_test(programs SOURCES programs.c LIBRARIES be_test_support be_system DEPENDS printer)

breakeven_add_plugin(elsewhere SOURCES elsewhere.c FOLDER "${CMAKE_CURRENT_BINARY_DIR}")
breakeven_add_test(any_gpu SOURCES any_gpu.c LIBRARIES be_test_support DEPENDS elsewhere)

breakeven_add_plugin(chatty SOURCES chatty.c FOLDER "${CMAKE_CURRENT_BINARY_DIR}")
breakeven_add_test(printing SOURCES printing.c LIBRARIES be_test_support DEPENDS chatty)

# PoCL's compiler leaks memory, so this one is kept out of the sanitizers' build by its label.
breakeven_add_script_test(opencl opencl.sh $<TARGET_FILE:harness> $<TARGET_FILE:opencl>)
set_tests_properties(opencl PROPERTIES LABELS scripts)
