# These build and install on their own, which the sanitizers would only slow down.
if(NOT BREAKEVEN_SANITIZE)
  foreach(name install examples old_cpu)
    breakeven_add_script_test(package_${name} ${name}.sh "${PROJECT_BINARY_DIR}")
  endforeach()
  breakeven_add_script_test(package_clone clone.sh)
endif()

if(BREAKEVEN_HAVE_CXX)
  breakeven_add_plugin(scale SOURCES scale.cc FOLDER "${CMAKE_CURRENT_BINARY_DIR}")
endif()
