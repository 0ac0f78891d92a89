add_library(be_rule STATIC
  rule.c source_code.c space.c surface.c tree.c write_c.c write_json.c write_python.c)
target_link_libraries(be_rule PUBLIC be_analysis)
