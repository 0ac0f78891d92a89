# What `cmake --install` lays down. Every part finds the others by a relative path.

include(CMakePackageConfigHelpers)

# The program looks in ../lib from its own folder, in a build tree and an install alike, so this
# does not follow CMAKE_INSTALL_LIBDIR. Nothing in it is for a linker.
cmake_path(SET lib NORMALIZE "${CMAKE_INSTALL_BINDIR}/../lib")
set(private "${lib}/breakeven")
set(package "${lib}/cmake/Breakeven")
set(pkgconfig "${CMAKE_INSTALL_DATADIR}/pkgconfig")

set(modules be_worker be_python)
foreach(module be_cuda be_tracer)
  if(TARGET ${module})
    list(APPEND modules ${module})
  endif()
endforeach()

# Peers and the tracer look for their libraries where they were linked. They do so in the build tree
# too, or CMake would pad the path with an empty entry, which stands for the current folder.
set_target_properties(harness ${modules} ${bundled_plugins} PROPERTIES
  INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
foreach(target IN LISTS modules bundled_plugins)
  breakeven_add_library_run_paths(${target})
endforeach()
# CMake leaves out the toolkit's folder, since it assumes that the loader knows it. A package may be
# installed on another machine, so the usual place of a toolkit is added too.
if(BREAKEVEN_HAVE_CUDA)
  set_property(TARGET ${modules} ${bundled_plugins} APPEND PROPERTY INSTALL_RPATH
    "${CUDAToolkit_LIBRARY_DIR}" /usr/local/cuda/lib64)
endif()

install(TARGETS harness be_headers EXPORT Breakeven)
install(TARGETS ${modules} DESTINATION "${private}")
install(TARGETS ${bundled_plugins} DESTINATION "${private}/plugins")
install(DIRECTORY python DESTINATION "${private}" PATTERN __pycache__ EXCLUDE)
install(DIRECTORY include/breakeven TYPE INCLUDE)
install(DIRECTORY configs DESTINATION "${CMAKE_INSTALL_DATADIR}/breakeven")

# The CMake package. The build tree has one too, for plugins that are written beside a checkout.
foreach(file BreakevenConfig.cmake BreakevenCuda.cmake BreakevenOpenMP.cmake BreakevenPlugin.cmake
    cuda-trial/CMakeLists.txt)
  configure_file(cmake/${file} "${Breakeven_DIR}/${file}" COPYONLY)
endforeach()
write_basic_package_version_file("${Breakeven_DIR}/BreakevenConfigVersion.cmake"
  COMPATIBILITY SameMajorVersion)
export(EXPORT Breakeven NAMESPACE Breakeven:: FILE "${Breakeven_DIR}/BreakevenTargets.cmake")
install(DIRECTORY "${Breakeven_DIR}/" DESTINATION "${package}" PATTERN BreakevenTargets.cmake EXCLUDE)
install(EXPORT Breakeven NAMESPACE Breakeven:: FILE BreakevenTargets.cmake DESTINATION "${package}")

file(RELATIVE_PATH include_from_pkgconfig "${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig"
  "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/breakeven.pc.in breakeven.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/breakeven.pc" DESTINATION "${pkgconfig}")

add_custom_command(OUTPUT harness.1 DEPENDS harness docs/harness.1.in cmake/ManPage.cmake VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DHARNESS=$<TARGET_FILE:harness>" -DVERSION=${PROJECT_VERSION}
    "-DSOURCE=${PROJECT_SOURCE_DIR}/docs/harness.1.in" -DPAGE=harness.1
    -P "${PROJECT_SOURCE_DIR}/cmake/ManPage.cmake")
add_custom_target(man_page ALL DEPENDS harness.1)
install(FILES "${PROJECT_BINARY_DIR}/harness.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC
  PATTERN *.in EXCLUDE PATTERN .gitignore EXCLUDE PATTERN build EXCLUDE PATTERN results EXCLUDE
  PATTERN __pycache__ EXCLUDE REGEX /examples/CMakeLists.txt$ EXCLUDE)

# The program holds the code of jansson and hwloc, so their notices go with it.
foreach(name jansson hwloc)
  file(GLOB notice "${${name}_INCLUDE_DIR}/../share/doc/lib${name}-dev/copyright"
    "${${name}_INCLUDE_DIR}/../../share/doc/lib${name}-dev/copyright"
    "${PROJECT_BINARY_DIR}/_deps/${name}-src/LICENSE*" "${PROJECT_BINARY_DIR}/_deps/${name}-src/COPYING")
  if(notice)
    list(GET notice 0 notice)
    file(REAL_PATH "${notice}" notice) # a link would be installed as a link
    install(FILES "${notice}" TYPE DOC RENAME LICENSE.${name})
  endif()
endforeach()
if(BREAKEVEN_HAVE_CUDA)
  install(FILES cmake/LICENSE.nvidia TYPE DOC)
endif()
