#pragma once

#include "base/error.h"

/* Runs the gnuplot on the PATH in `folder`, with no shell and without the user's start-up file.
 * `setting` is a command to run before the script. */
bool be_run_gnuplot(const char *folder, const char *script, const char *setting, be_error *error);
