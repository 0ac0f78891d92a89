add_library(be_analysis STATIC analysis.c copies.c costs.c crossover.c doubts.c estimate.c match.c
  pairing.c placement.c prediction.c tunings.c)
target_link_libraries(be_analysis PUBLIC be_run m)
