add_executable(be_worker
  actor.c audit.c compare.c device.c elements.c expose.c inputs.c layout.c loader.c main.c memo.c needs.c profile.c ranges.c reference.c
  sample_gpu.c sample_host.c scene.c services.c spans.c spoil.c stage.c trial.c turns.c verify.c visit.c)
target_link_libraries(be_worker PRIVATE be_cpu be_monitor be_plan be_run)
set_target_properties(be_worker PROPERTIES OUTPUT_NAME worker
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/breakeven")
if(BREAKEVEN_HAVE_CUDA)
  add_dependencies(be_worker be_cuda)
  target_include_directories(be_worker SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS}) # for NVTX
else()
  set_source_files_properties(device.c PROPERTIES
    COMPILE_DEFINITIONS "BE_WHY_NO_CUDA=\"harness itself was built without CUDA (${BREAKEVEN_WHY_NO_CUDA})\"")
endif()
