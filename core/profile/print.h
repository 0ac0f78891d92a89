#pragma once

#include "store/run.h"

#include <stdio.h>

/* The run's profiles, each with its diagnosis; of a call profiled twice, the later. Prints nothing
 * if there are none. */
void be_print_profiles(FILE *out, const be_run *run);

/* True if one of those is wrong, an error or a time-out. */
bool be_profiles_failed(const be_run *run);
