set(folder "${CMAKE_CURRENT_BINARY_DIR}/plugins")
foreach(name awkward lax loose stray unzeroed)
  breakeven_add_plugin(${name} SOURCES plugins/${name}.c FOLDER "${folder}")
endforeach()

add_library(be_test_checking STATIC checking.c)
target_link_libraries(be_test_checking PUBLIC be_test_support)

get_property(bundle GLOBAL PROPERTY BREAKEVEN_PLUGINS)
list(APPEND bundle blur compact lsd spmv stencil sum)

breakeven_add_test(check_variants SOURCES variants.c LIBRARIES be_test_checking
  DEPENDS awkward stencil)
breakeven_add_test(check_hooks SOURCES hooks.c LIBRARIES be_test_checking
  DEPENDS lax loose faulty careless)
breakeven_add_test(check_known_faults SOURCES known_faults.c LIBRARIES be_test_checking
  DEPENDS faulty product huge crashes from_the_future needs_a_library not_a_plugin unoptimised
          sort sort-faulty gemm gemm-faults bounds bounds-off-by-one ilp ilp-extras)
breakeven_add_test(check_slips SOURCES slips.c LIBRARIES be_test_checking
  DEPENDS stray unzeroed faulty pretend_gpu)
breakeven_add_test(check_pretend SOURCES pretend.c LIBRARIES be_test_checking
  DEPENDS pretend_gpu pretend_work)
breakeven_add_test(check_bundle SOURCES bundle.c LIBRARIES be_test_checking DEPENDS ${bundle})
set_tests_properties(check_bundle PROPERTIES COST 100) # the longest test, so it starts first

breakeven_add_test(check_gpu SOURCES gpu.c LIBRARIES be_test_checking DEPENDS ${bundle} LABELS gpu)
if(BREAKEVEN_HAVE_CUDA)
  breakeven_add_plugin(hazards CUDA_SOURCES plugins/hazards.cu FOLDER "${folder}")
  add_dependencies(test_check_gpu hazards faulty_gpu)
endif()
