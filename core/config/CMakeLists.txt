add_library(be_config STATIC document.c integers.c reals.c setting.c text.c)
target_link_libraries(be_config PUBLIC be_base)
