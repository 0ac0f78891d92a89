add_library(be_plan STATIC
  benchmark.c catalogue.c expect.c extension.c family.c json_read.c json_write.c keys.c
  param.c plan.c print_catalogue.c print_plan.c spec.c style.c sweep.c)
target_link_libraries(be_plan PUBLIC be_config be_model)
