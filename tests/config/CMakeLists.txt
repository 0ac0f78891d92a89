add_library(config_test_support STATIC fake_plugins.c planning.c)
target_link_libraries(config_test_support PUBLIC be_plan deps::cmocka)

foreach(part catalogue file grammar keys plan stored)
  breakeven_add_test(config_${part} SOURCES test_${part}.c LIBRARIES config_test_support)
endforeach()
target_compile_definitions(test_config_keys PRIVATE CONFIG_DOC="${PROJECT_SOURCE_DIR}/docs/config.md")

breakeven_add_plugin(grown SOURCES grown.c FOLDER "${CMAKE_CURRENT_BINARY_DIR}")
breakeven_add_plugin(older SOURCES older.c FOLDER "${CMAKE_CURRENT_BINARY_DIR}")
breakeven_add_test(config_clashes SOURCES test_clashes.c LIBRARIES be_test_support
  DEPENDS grown older)
target_compile_definitions(test_config_clashes PRIVATE PLUGINS="${CMAKE_CURRENT_BINARY_DIR}")
