foreach(name ceilings command_line stored_runs what_if)
  breakeven_add_test(cli_${name} SOURCES ${name}.c LIBRARIES be_test_support)
endforeach()
