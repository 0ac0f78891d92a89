/* Which of a variant's tunings is the best at each size. */
#pragma once

#include "store/run.h"

typedef enum be_standing {
    BE_UNRANKED, /* it has no time, or no other tuning has */
    BE_FASTEST,  /* clearly faster than every other */
    BE_TIED,     /* one of several that the fastest does not clearly beat */
    BE_SLOWER
} be_standing;
extern const char *const be_standing_names[];

/* One for each entrant, among those of its own variant and timing. */
be_standing *be_tuning_standings(be_arena *arena, const be_sweep *sweep, size_t point);
