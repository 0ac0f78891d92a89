add_subdirectory(templates)

add_executable(harness
  compare.c load.c machine.c main.c new.c options.c profile.c project.c report.c run.c)
target_link_libraries(harness PRIVATE be_compare be_profiler be_supervisor be_report be_templates)
set_target_properties(harness PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_dependencies(harness be_worker)
