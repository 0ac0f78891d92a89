add_library(be_analysis STATIC analysis.c crossover.c doubts.c estimate.c match.c pairing.c placement.c tunings.c)
target_link_libraries(be_analysis PUBLIC be_run m)
