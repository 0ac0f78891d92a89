add_subdirectory(templates)

add_executable(harness
  check.c compare.c folders.c machine.c main.c needed.c new.c new_extension.c options.c profile.c project.c
  recording.c report.c run.c validate.c)
target_link_libraries(harness PRIVATE be_checker be_compare be_profiler be_supervisor be_report be_templates be_validate)
set_target_properties(harness PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_dependencies(harness be_worker)
