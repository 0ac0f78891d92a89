add_library(be_worker_code OBJECT ending.c main.c
  common/device.c common/elements.c common/hooks.c common/inputs.c common/job.c common/layout.c
  common/lifecycle.c common/loader.c common/memory.c common/needs.c common/programs.c common/services.c common/spans.c
  verify/caveats.c verify/causes.c verify/compare.c verify/match.c verify/printed.c verify/tolerance.c
  verify/guards.c verify/reference.c verify/result_cache.c verify/verify.c
  measure/costs.c measure/measure.c measure/profile.c measure/rounds.c measure/sample_gpu.c measure/sample_host.c
  measure/copy_curves.c measure/cores.c measure/late_writes.c measure/prepared.c measure/remembered.c measure/rhythm.c
  measure/extra_calls.c measure/habits.c measure/sample_program.c
  measure/streams.c check/audit.c check/corrupt.c check/sanitize.c check/try.c)
target_link_libraries(be_worker_code PUBLIC be_cpu be_model be_monitor)

add_executable(be_worker)
target_link_libraries(be_worker PRIVATE be_worker_code)
set_target_properties(be_worker PROPERTIES OUTPUT_NAME worker
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/breakeven")
if(BREAKEVEN_HAVE_CUDA)
  add_dependencies(be_worker be_cuda)
  target_include_directories(be_worker_code SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS}) # for NVTX
else()
  set_source_files_properties(common/device.c PROPERTIES
    COMPILE_DEFINITIONS "BE_WHY_NO_CUDA=\"harness itself was built without CUDA (${BREAKEVEN_WHY_NO_CUDA})\"")
endif()

# The same worker as a library, which a Python interpreter loads. Building it takes no Python.
add_library(be_python MODULE python.c)
target_link_libraries(be_python PRIVATE be_worker_code)
target_link_options(be_python PRIVATE LINKER:--exclude-libs,ALL,-Bsymbolic,--wrap=stdin)
set_target_properties(be_python PROPERTIES OUTPUT_NAME python PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/breakeven")
add_dependencies(be_worker be_python)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/lib/breakeven")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/python" "${PROJECT_BINARY_DIR}/lib/breakeven/python" SYMBOLIC)
