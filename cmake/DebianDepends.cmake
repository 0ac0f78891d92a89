# Run by CPack on the staged files. CPack itself would make every library a dependency. But without
# the library of a peer (BASE-NAME.so) or of the tracer only that part is lost, so those are only
# recommended.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()

file(GLOB_RECURSE binaries "${CPACK_TEMPORARY_DIRECTORY}/*")
list(FILTER binaries INCLUDE REGEX "/(harness|worker|[^/]*\\.so)$")
set(optional "/(tracer|[^/]*-[^/]*)\\.so$")
set(needed ${binaries})
list(FILTER needed EXCLUDE REGEX "${optional}")
list(FILTER binaries INCLUDE REGEX "${optional}")

# The tool insists on a source package around it. NVIDIA's libraries often belong to no package.
set(folder "${CPACK_TOPLEVEL_DIRECTORY}/shlibdeps")
file(WRITE "${folder}/debian/control" "")
execute_process(
  COMMAND dpkg-shlibdeps -O --ignore-missing-info ${needed} -dRecommends ${binaries}
  WORKING_DIRECTORY "${folder}" OUTPUT_VARIABLE fields ERROR_VARIABLE log RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "dpkg-shlibdeps (of dpkg-dev) failed: ${failed}\n${log}"
    "`cpack -G TGZ` makes the tarball alone.")
endif()

string(REGEX MATCH "Depends=([^\n]+)" _ "${fields}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${CMAKE_MATCH_1}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot")
# The openblas variants decline every other flavour.
string(REGEX REPLACE "libopenblas0([ ,\n])" "libopenblas0-openmp\\1" fields "${fields}")
if(fields MATCHES "Recommends=([^\n]+)")
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", ${CMAKE_MATCH_1}")
endif()
