# What each release promised: see docs/compatibility.md. A release's folder is never changed.

add_custom_target(frozen_plugins)

# Built against the release's own header, into then/, a plugin stands for a .so from that time.
# Built against today's, into now/, it stands for its author's next rebuild.
function(add_frozen_plugin release name header)
  set(target ${name}-${header})
  breakeven_add_plugin(${target} ${ARGN} FOLDER "${CMAKE_CURRENT_BINARY_DIR}/${header}")
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
  if(header STREQUAL "then")
    target_include_directories(${target} BEFORE PRIVATE ${release})
  endif()
  add_dependencies(frozen_plugins ${target})
endfunction()

set(extension 1.0/extension.c)
if(BREAKEVEN_HAVE_CXX)
  set(extension extension.cc)
endif()

foreach(header then now)
  add_frozen_plugin(1.0 frozen ${header} SOURCES 1.0/plugin.c 1.0/layout.c CUDA_SOURCES 1.0/cuda.cu)
endforeach()
add_frozen_plugin(1.0 frozen-extension then SOURCES 1.0/extension.c)
add_frozen_plugin(1.0 frozen-extension now SOURCES ${extension})
add_frozen_plugin(1.0 shorter now SOURCES shorter.c)

add_frozen_plugin(1.1 additions then SOURCES 1.1/plugin.c 1.1/layout.c CUDA_SOURCES 1.1/cuda.cu)
add_frozen_plugin(1.1 additions now SOURCES 1.1/plugin.c 1.1/layout.c)
add_frozen_plugin(1.1 clashing then SOURCES 1.1/extension.c)

function(add_witness release base supports)
  set(name ${base}-${witness_name_${release}})
  add_frozen_plugin(${release} ${name} then SOURCES ${release}/witness.c)
  target_compile_definitions(${name}-then PRIVATE BASE="${base}" SUPPORTS="${supports}")
endfunction()

set(witness_name_1.0 witness)
add_witness(1.0 bounds "routine=*")
add_witness(1.0 divergence "paths=* by=* flow=* iterations=*")
add_witness(1.0 gemm "m=* n=* k=* bias=* activation=*")
add_witness(1.0 ilp "ilp=* iterations=*")
add_witness(1.0 sort "keys=* pairs=* order=* max_key=*")
add_witness(1.0 stream "iterations=*")
add_witness(1.0 transfer "direction=*")
add_witness(1.0 vecadd "op=*")

set(witness_name_1.1 second-witness)
add_witness(1.1 cg "matrix=* dimensions=* keep_matrix=*")
add_witness(1.1 factor "method=* precision=* batch=*")
add_witness(1.1 fft "dimensions=* signal=* precision=* batch=*")
add_witness(1.1 gemm "bias=* precision=* weights=* spread=*")
add_witness(1.1 sort "order=* key_file=*")

add_library(frozen_same STATIC same.c)
target_link_libraries(frozen_same PUBLIC be_test_support)
add_dependencies(frozen_same frozen_plugins)

get_property(bundled GLOBAL PROPERTY BREAKEVEN_PLUGINS)
breakeven_add_test(frozen_plugins SOURCES plugins.c LIBRARIES frozen_same DEPENDS ${bundled})
breakeven_add_test(frozen_formats SOURCES formats.c LIBRARIES frozen_same)
breakeven_add_test(frozen_additions SOURCES additions.c LIBRARIES frozen_same DEPENDS ${bundled})
breakeven_add_test(frozen_gpu SOURCES gpu.c LIBRARIES frozen_same LABELS gpu)
add_test(NAME frozen_commands COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/1.0/script.sh"
  $<TARGET_FILE:harness> "${CMAKE_CURRENT_BINARY_DIR}/then")
add_test(NAME frozen_added_commands COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/1.1/script.sh"
  $<TARGET_FILE:harness> "${CMAKE_CURRENT_BINARY_DIR}/then" "${CMAKE_C_COMPILER}")
set(environment OMP_WAIT_POLICY=passive OMP_PROC_BIND=false
  "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache")
set_tests_properties(frozen_commands frozen_added_commands PROPERTIES ENVIRONMENT "${environment}")

# An interpreter cannot load a library that was built with the sanitizers.
if(NOT BREAKEVEN_SANITIZE)
  breakeven_add_script_test(frozen_python ../python/run.sh
    python3 "${CMAKE_CURRENT_SOURCE_DIR}/1.1/script.py")
  set_tests_properties(frozen_python PROPERTIES ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/lib/breakeven/python;${environment}")
endif()
