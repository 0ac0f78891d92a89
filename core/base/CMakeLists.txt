add_library(be_base STATIC arena.c descendants.c error.c files.c integers.c json.c names.c numbers.c
  reals.c schema.c signals.c terminal.c text.c)
target_include_directories(be_base PUBLIC .. "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(be_base PUBLIC _GNU_SOURCE BE_VERSION="${PROJECT_VERSION}")
target_link_libraries(be_base PUBLIC deps::jansson m)
