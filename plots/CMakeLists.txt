# The .gp files become arrays of bytes, so that the program needs nothing beside it to draw.
set(definitions "")
foreach(script style page lines bars heat regions)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script}.gp)
  file(READ ${script}.gp bytes HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  string(APPEND definitions "const char be_gp_${script}[] = {${bytes}0};\n")
endforeach()
configure_file(embedded.c.in embedded.c @ONLY)

add_library(be_plots STATIC
  axis.c bars.c callouts.c folder.c gnuplot.c heat.c lines.c page.c regions.c script.c text.c
  "${CMAKE_CURRENT_BINARY_DIR}/embedded.c")
target_link_libraries(be_plots PUBLIC be_model)
