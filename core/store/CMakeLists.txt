add_library(be_run STATIC ceilings.c record.c roster.c run.c)
target_link_libraries(be_run PUBLIC be_base)

add_library(be_store STATIC join.c reader.c resume.c writer.c)
target_link_libraries(be_store PUBLIC be_run be_plan)
