add_library(be_config STATIC command.c document.c setting.c)
target_link_libraries(be_config PUBLIC be_base)
