add_library(be_checker STATIC agenda.c findings.c print.c sanitizer.c trials.c values.c)
target_link_libraries(be_checker PUBLIC be_supervisor)
