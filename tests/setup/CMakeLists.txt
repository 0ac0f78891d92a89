foreach(name cuda launcher unpack)
  breakeven_add_script_test(setup_${name} ${name}.sh)
endforeach()
breakeven_add_script_test(setup_needed_plugins needed_plugins.sh $<TARGET_FILE:harness>)
