# What each release promised: see docs/compatibility.md. A release's folder is never changed.

add_custom_target(frozen_plugins)

# Built against the release's own header, into then/, a plugin stands for a .so from that time.
# Built against today's, into now/, it stands for its author's next rebuild.
function(add_frozen_plugin name header)
  set(target ${name}-${header})
  breakeven_add_plugin(${target} ${ARGN} FOLDER "${CMAKE_CURRENT_BINARY_DIR}/${header}")
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
  if(header STREQUAL "then")
    target_include_directories(${target} BEFORE PRIVATE 1.0)
  endif()
  add_dependencies(frozen_plugins ${target})
endfunction()

set(extension 1.0/extension.c)
if(BREAKEVEN_HAVE_CXX)
  set(extension extension.cc)
endif()

foreach(header then now)
  add_frozen_plugin(frozen ${header} SOURCES 1.0/plugin.c 1.0/layout.c CUDA_SOURCES 1.0/cuda.cu)
endforeach()
add_frozen_plugin(frozen-extension then SOURCES 1.0/extension.c)
add_frozen_plugin(frozen-extension now SOURCES ${extension})
add_frozen_plugin(shorter now SOURCES shorter.c)

function(add_witness base supports)
  add_frozen_plugin(${base}-witness then SOURCES 1.0/witness.c)
  target_compile_definitions(${base}-witness-then PRIVATE BASE="${base}" SUPPORTS="${supports}")
endfunction()

add_witness(bounds "routine=*")
add_witness(divergence "paths=* by=* flow=* iterations=*")
add_witness(gemm "m=* n=* k=* bias=* activation=*")
add_witness(ilp "ilp=* iterations=*")
add_witness(sort "keys=* pairs=* order=* max_key=*")
add_witness(stream "iterations=*")
add_witness(transfer "direction=*")
add_witness(vecadd "op=*")

add_library(frozen_same STATIC same.c)
target_link_libraries(frozen_same PUBLIC be_test_support)
add_dependencies(frozen_same frozen_plugins)

get_property(bundled GLOBAL PROPERTY BREAKEVEN_PLUGINS)
breakeven_add_test(frozen_plugins SOURCES plugins.c LIBRARIES frozen_same DEPENDS ${bundled})
breakeven_add_test(frozen_formats SOURCES formats.c LIBRARIES frozen_same)
breakeven_add_test(frozen_gpu SOURCES gpu.c LIBRARIES frozen_same LABELS gpu)
add_test(NAME frozen_commands COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/1.0/script.sh"
  $<TARGET_FILE:harness> "${CMAKE_CURRENT_BINARY_DIR}/then")
