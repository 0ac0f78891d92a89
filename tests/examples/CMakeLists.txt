set(examples blur compact lsd spmv stencil sum)
set(extensions plain_blur plain_compact plain_stencil plain_sum)
foreach(name IN LISTS extensions)
  breakeven_add_plugin(${name} SOURCES ${name}.c FOLDER "${CMAKE_CURRENT_BINARY_DIR}")
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/examples")
endforeach()
breakeven_leave_unsanitized(${extensions})

breakeven_add_test(examples SOURCES cpu.c LIBRARIES be_test_support
  DEPENDS ${examples} sort sort-cub ${extensions})
breakeven_add_test(examples_gpu SOURCES gpu.c LIBRARIES be_test_support
  DEPENDS ${examples} sort sort-cub LABELS gpu)

breakeven_add_plugin(mistaken SOURCES mistaken.c FOLDER "${CMAKE_CURRENT_BINARY_DIR}")
breakeven_add_test(examples_mistakes SOURCES mistakes.c LIBRARIES be_test_support DEPENDS mistaken)
