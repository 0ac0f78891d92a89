/* Makes the visits that the schedule chooses, and stores their results. */
#pragma once

#include "run/child.h"
#include "run/command.h"
#include "run/progress.h"
#include "store/writer.h"

/* False if interrupted, or if the results cannot be written. A variant's faults are results. */
bool be_supervise(be_child *child, be_writer *writer, const be_invocation *invocation,
                  be_progress progress, be_error *error);

/* The pause between passes. A signal cuts it short. */
void be_idle_for(double seconds);
