/* A command as people type it, split into words with no shell. */
#pragma once

#include "config/setting.h"

/* Quotes and backslashes work as in a shell, so `./a "b c" d\ e` has three words. What only a shell
 * could do, such as a pipe, is refused. `bare` gets the name of each {placeholder} that stands
 * outside quotes, where braces can mean nothing else. */
bool be_setting_command(be_arena *arena, const be_setting *setting, be_words *words, be_words *bare,
                        be_error *error);
