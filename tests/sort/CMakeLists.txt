set(sort "${PROJECT_SOURCE_DIR}/plugins/sort")

# The sort plugin's own object files, less its descriptor and its CUDA code.
set(hooks "/(fill|own_keys|key_file|check|serial|openmp|radix/[a-z0-9]+|quick/[a-z0-9_]+)\\.c\\.o$")
add_library(sort_hooks STATIC "$<FILTER:$<TARGET_OBJECTS:sort>,INCLUDE,${hooks}>")
set_target_properties(sort_hooks PROPERTIES LINKER_LANGUAGE C)
target_include_directories(sort_hooks PUBLIC ${sort})
target_link_libraries(sort_hooks PUBLIC Breakeven::headers OpenMP::OpenMP_C m)

breakeven_add_plugin(sort-faulty SOURCES faulty.c FOLDER "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(sort-faulty PRIVATE sort_hooks)

breakeven_add_test(sort_inputs SOURCES inputs.c point.c LIBRARIES sort_hooks)
breakeven_add_test(sort_radix SOURCES radix.c point.c LIBRARIES sort_hooks)

breakeven_add_test(sort_cpu SOURCES cpu.c LIBRARIES be_test_support sort_hooks
  DEPENDS sort sort-qsort sort-vqsort sort-faulty)
target_compile_definitions(test_sort_cpu PRIVATE FAULTY_PLUGIN="$<TARGET_FILE:sort-faulty>"
  HAVE_HIGHWAY=$<TARGET_EXISTS:deps::hwy>)
set_tests_properties(sort_cpu sort_radix PROPERTIES COST 20) # in a new build, they would come last

breakeven_add_test(sort_files SOURCES files.c key_files.c LIBRARIES be_test_support sort_hooks
  DEPENDS sort sort-faulty)
target_compile_definitions(test_sort_files PRIVATE FAULTY_PLUGIN="$<TARGET_FILE:sort-faulty>")

breakeven_add_plugin(sort-rare SOURCES rare_inputs.c ${sort}/decimal.c
  CUDA_SOURCES rare_paths.cu ${sort}/textbook.cu FOLDER "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(sort-rare PRIVATE sort_hooks)

# This file holds every kernel of the sort a second time, and optimising them takes most of a minute.
# That time is wasted where they never run. The warnings stay the same.
option(BREAKEVEN_QUICK_KERNELS "Do not optimise the kernels that only sort_gpu runs" OFF)
if(BREAKEVEN_QUICK_KERNELS AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  set_source_files_properties(rare_paths.cu PROPERTIES COMPILE_OPTIONS --Ofast-compile=max)
endif()

breakeven_add_test(sort_gpu SOURCES gpu.c key_files.c LIBRARIES be_test_support
  DEPENDS sort sort-cub sort-rare LABELS gpu)
