# Each folder is a project of its own. Here they are built for the tests, apart from the bundled
# plugins.
unset(BREAKEVEN_PLUGIN_FOLDER)

foreach(example blur compact lsd opencl spmv stencil sum)
  add_subdirectory(${example})
endforeach()
