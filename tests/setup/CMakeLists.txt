foreach(name cuda launcher needed_plugins unpack)
  breakeven_add_script_test(setup_${name} ${name}.sh)
endforeach()
