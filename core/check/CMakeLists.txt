add_library(be_checker STATIC agenda.c checker.c print.c sanitizer.c try.c)
target_link_libraries(be_checker PUBLIC be_supervisor)
