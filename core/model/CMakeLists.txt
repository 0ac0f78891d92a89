add_library(be_model STATIC backend.c ceilings.c conditions.c keys.c launch.c machine.c
  measurement.c messages.c plan.c program.c timing.c values.c)
target_link_libraries(be_model PUBLIC be_base)
