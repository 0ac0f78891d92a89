add_library(be_monitor STATIC monitor.c)
target_link_libraries(be_monitor PUBLIC be_base ${CMAKE_DL_LIBS})

if(BREAKEVEN_HAVE_CUDA)
  add_library(be_cuda MODULE backend.cu ceilings.cu)
  target_include_directories(be_cuda PRIVATE .. ../core)
  target_link_libraries(be_cuda PRIVATE Breakeven::headers OpenMP::OpenMP_C)
  target_compile_options(be_cuda PRIVATE -Xcompiler=-fopenmp)
  target_link_options(be_cuda PRIVATE LINKER:--exclude-libs,ALL)
  set_target_properties(be_cuda PROPERTIES OUTPUT_NAME cuda PREFIX "" CUDA_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/breakeven")
endif()

if(TARGET deps::cupti)
  add_library(be_tracer MODULE tracer.cu)
  target_include_directories(be_tracer PRIVATE .. ../core)
  target_link_libraries(be_tracer PRIVATE deps::cupti)
  target_link_options(be_tracer PRIVATE LINKER:--exclude-libs,ALL)
  set_target_properties(be_tracer PROPERTIES OUTPUT_NAME tracer PREFIX "" CUDA_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/breakeven" INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(be_cuda be_tracer)
endif()
