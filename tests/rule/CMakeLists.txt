foreach(part fit files validation charts)
  breakeven_add_test(rule_${part} SOURCES ${part}.c LIBRARIES report_fixture be_validate)
endforeach()
target_compile_definitions(test_rule_files PRIVATE
  AGREE="${CMAKE_CURRENT_SOURCE_DIR}/agree.py" COMPILER="${CMAKE_C_COMPILER}")

breakeven_add_plugin(tiled SOURCES tiled.c FOLDER "${CMAKE_CURRENT_BINARY_DIR}")
breakeven_add_test(rule_commands SOURCES commands.c LIBRARIES be_test_support DEPENDS tiled)
target_compile_definitions(test_rule_commands PRIVATE PLUGINS="${CMAKE_CURRENT_BINARY_DIR}")
