# An interpreter cannot load a library that was built with the sanitizers.
if(BREAKEVEN_SANITIZE)
  return()
endif()

set(environment "BUILD=${PROJECT_BINARY_DIR}" "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache")
foreach(name cpu pretend_gpu gpu)
  breakeven_add_script_test(python_${name} run.sh python3 "${CMAKE_CURRENT_SOURCE_DIR}/${name}.py")
endforeach()
breakeven_add_script_test(python_wheel run.sh "${CMAKE_CURRENT_SOURCE_DIR}/wheel.sh")
breakeven_add_script_test(python_new run.sh bash "${CMAKE_CURRENT_SOURCE_DIR}/new.sh" $<TARGET_FILE:harness>)
set_tests_properties(python_cpu python_new python_pretend_gpu python_wheel PROPERTIES
  ENVIRONMENT "${environment};OMP_WAIT_POLICY=passive;OMP_PROC_BIND=false")
set_tests_properties(python_gpu PROPERTIES ENVIRONMENT "${environment}" LABELS gpu RUN_SERIAL ON)
