# `cpack` makes a tarball and a .deb; the .deb takes dpkg-dev.

set(CPACK_PACKAGE_NAME breakeven)
set(CPACK_PACKAGE_VENDOR Breakeven)
set(CPACK_PACKAGE_CONTACT Breakeven)
set(CPACK_PACKAGE_FILE_NAME breakeven-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION "\
Runs a routine on one CPU thread, on all of them and on a CUDA GPU, checks
every result, and charts where each variant overtakes the others.
The program is called harness, and the routines are plugins.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake (>= 3.22), gcc, make | ninja-build, pkgconf, python3-numpy")
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/DebianDepends.cmake")

include(CPack)
