# breakeven_add_test(NAME SOURCES file... [LIBRARIES lib...] [DEPENDS target...] [LABELS label...])
#
# Adds the cmocka program test_NAME as the test NAME. It shows as skipped if it exits with status 77,
# or if a case calls skip() and none fails.
# Call it only if BREAKEVEN_TESTS.
function(breakeven_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;DEPENDS;LABELS")
  add_executable(test_${name} ${arg_SOURCES})
  target_link_libraries(test_${name} PRIVATE deps::cmocka ${arg_LIBRARIES})
  if(arg_DEPENDS)
    add_dependencies(test_${name} ${arg_DEPENDS})
  endif()
  add_test(NAME ${name}
    COMMAND bash "${PROJECT_SOURCE_DIR}/tests/support/report-skips" $<TARGET_FILE:test_${name}>)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS "${arg_LABELS}" TIMEOUT 600)
  if("gpu" IN_LIST arg_LABELS)
    # These time kernels and read the GPU's counters, so each has the machine to itself.
    set_tests_properties(${name} PROPERTIES RUN_SERIAL ON)
    target_compile_definitions(test_${name} PRIVATE BE_GPU_TEST)
  else()
    # These share the machine with other tests. OpenMP's threads must not spin while they wait, and
    # must not be pinned, or every test would run its serial code on the first processor.
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "OMP_WAIT_POLICY=passive;OMP_PROC_BIND=false")
  endif()
endfunction()

# breakeven_add_script_test(NAME SCRIPT [ARGUMENT...])
#
# The same for a bash script, where the thing under test is a build or a command line.
function(breakeven_add_script_test name script)
  add_test(NAME ${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

# breakeven_leave_unsanitized(TARGET...)
#
# For a test's own plugin that spends long in plain loops. It only makes answers for the real code to
# judge, and the sanitizers would slow it down many times.
function(breakeven_leave_unsanitized)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE -O3 -fno-sanitize=all)
  endforeach()
endfunction()

enable_testing()
