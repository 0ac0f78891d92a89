add_library(be_validate STATIC judge.c measure.c points.c print.c)
    target_link_libraries(be_validate PUBLIC be_rule be_report be_supervisor)
