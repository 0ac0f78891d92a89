# The templates compile as they stand, so the project's warnings and clang-tidy reach them.
file(GLOB sources "${PROJECT_SOURCE_DIR}/core/cli/templates/extension*/plugin.c")
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME layer)
  breakeven_add_plugin(template-${layer} SOURCES "${source}" CUDA_SOURCES "${folder}/cuda.cu"
    FOLDER "${CMAKE_CURRENT_BINARY_DIR}")
endforeach()

set(templates "${PROJECT_SOURCE_DIR}/core/cli/templates")
breakeven_add_plugin(template-workload SOURCES "${templates}/workload-c/plugin.c"
  CUDA_SOURCES "${templates}/routine/cuda.cu" FOLDER "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(template-workload PRIVATE "${templates}/routine")
# It is never loaded, so it needs no Fortran compiler here.
breakeven_add_plugin(template-fortran SOURCES "${templates}/workload-fortran/plugin.c"
  CUDA_SOURCES "${templates}/workload-fortran/cuda.cu" FOLDER "${CMAKE_CURRENT_BINARY_DIR}")

breakeven_add_script_test(new_languages languages.sh $<TARGET_FILE:harness>)
breakeven_add_script_test(new_refusals refusals.sh $<TARGET_FILE:harness>)
breakeven_add_script_test(new_projects projects.sh $<TARGET_FILE:harness> cpu)
breakeven_add_script_test(new_projects_gpu projects.sh $<TARGET_FILE:harness> gpu)
set_tests_properties(new_languages new_projects PROPERTIES LABELS builds)
set_tests_properties(new_projects_gpu PROPERTIES LABELS gpu RUN_SERIAL ON)
