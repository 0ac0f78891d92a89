add_library(be_schedule STATIC budget.c forecast.c habits.c passes.c pilot.c refine.c schedule.c)
target_link_libraries(be_schedule PUBLIC be_run PRIVATE be_analysis)
