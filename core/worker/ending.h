/* How a worker ends after a signal, or when the supervisor dies. */
#pragma once

#include "model/activity.h"

/* From now on the worker and all that it starts die with the supervisor, and a fatal signal leaves
 * its sender in the activity. */
void be_prepare_ending(be_activity *activity);

/* Does not return if the supervisor has died. */
void be_end_if_orphaned(void);
