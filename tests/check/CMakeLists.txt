set(folder "${CMAKE_CURRENT_BINARY_DIR}/plugins")
if(BREAKEVEN_HAVE_CUDA)
  breakeven_add_plugin(hazards CUDA_SOURCES plugins/hazards.cu FOLDER "${folder}")
endif()
