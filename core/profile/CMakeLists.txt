add_library(be_profile STATIC diagnosis.c figures.c ncu_log.c occupancy.c print.c profile.c)
target_link_libraries(be_profile PUBLIC be_run)

add_library(be_profiler STATIC calls.c ncu.c)
target_link_libraries(be_profiler PUBLIC be_profile be_supervisor)
