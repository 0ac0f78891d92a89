# Nobody installs a build with the sanitizers, and the emulator cannot run one.
if(NOT BREAKEVEN_SANITIZE)
  foreach(name clone old_cpu examples install)
    breakeven_add_script_test(package_${name} ${name}.sh "${PROJECT_BINARY_DIR}")
    set_tests_properties(package_${name} PROPERTIES LABELS builds)
  endforeach()
  # CTest starts the costliest tests first, so that no long one is left to run alone at the end.
  set_tests_properties(package_clone package_examples package_old_cpu PROPERTIES COST 100)
endif()

if(BREAKEVEN_HAVE_CXX)
  breakeven_add_plugin(scale SOURCES scale.cc FOLDER "${CMAKE_CURRENT_BINARY_DIR}")
endif()
