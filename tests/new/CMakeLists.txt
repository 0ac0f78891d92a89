# The templates compile as they stand, so the project's warnings and clang-tidy reach them.
file(GLOB sources "${PROJECT_SOURCE_DIR}/core/cli/templates/*/plugin.c")
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME layer)
  breakeven_add_plugin(template-${layer} SOURCES "${source}" CUDA_SOURCES "${folder}/cuda.cu"
    FOLDER "${CMAKE_CURRENT_BINARY_DIR}")
endforeach()

breakeven_add_script_test(new_refusals refusals.sh $<TARGET_FILE:harness>)
breakeven_add_script_test(new_projects projects.sh $<TARGET_FILE:harness> cpu)
breakeven_add_script_test(new_projects_gpu projects.sh $<TARGET_FILE:harness> gpu)
set_tests_properties(new_projects PROPERTIES LABELS builds)
set_tests_properties(new_projects_gpu PROPERTIES LABELS gpu RUN_SERIAL ON)
