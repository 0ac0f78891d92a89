# The files in these folders become arrays of bytes, so that the program needs nothing beside it.
file(GLOB templates CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*)
set(entries "")
foreach(template IN LISTS templates)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${template})
  file(READ ${template} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(REPLACE "/" "\", \"" names "${template}")
  string(APPEND entries "    {\"${names}\", (const char[]){${bytes}0}},\n")
endforeach()
file(CONFIGURE OUTPUT embedded.c @ONLY CONTENT [[
#include "cli/project.h"

const be_template be_templates[] = {
@entries@    {0}};
]])

add_library(be_templates STATIC "${CMAKE_CURRENT_BINARY_DIR}/embedded.c")
target_link_libraries(be_templates PRIVATE be_base)
