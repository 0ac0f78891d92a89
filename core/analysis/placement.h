/* Results against the machine's ceilings: what bounds each, and where a GPU call's time goes. */
#pragma once

#include "analysis/analysis.h"

typedef enum be_bound {
    BE_BOUND_LAUNCH,
    BE_BOUND_TRANSFER,
    BE_BOUND_MEMORY,
    BE_BOUND_CACHE,
    BE_BOUND_COMPUTE
} be_bound;
extern const char *const be_bound_names[];

typedef enum be_reach {
    BE_UNPLACED, /* no verified time, or no ceilings */
    BE_FAR,      /* from every ceiling, so the bound is only the nearest and explains little */
    BE_NEAR,
    BE_BEYOND /* what the hardware can do, even with the help of its caches */
} be_reach;
extern const char *const be_reach_names[];

typedef struct be_placement {
    be_reach reach;
    be_bound bound;
    be_estimate share; /* the least time that the bound allows, over the time taken */
    double ceiling;    /* bytes or flops a second; for a launch, seconds */
} be_placement;

/* The GPU's, or the CPU's for the entrant's threads. */
be_roof be_roof_of(const be_run *run, const be_benchmark *benchmark, const be_entrant *entrant);

be_placement be_place(const be_run *run, const be_sweep *sweep, size_t point, size_t entrant);

/* Seconds, which add up to the call's. */
typedef struct be_breakdown {
    double upload, kernel, download, overhead;
    bool timed_apart; /* the copies' split was measured, and not worked out from their bytes */
} be_breakdown;

/* For a result with copies, from the same variant's other timings. What those leave over is split
 * as the copies' own times are. Release 1.0 stored none, and there it is split by bytes over the
 * link's ceilings, or by bytes alone. False if the `kernel` timing is missing. */
bool be_break_down(const be_run *run, const be_sweep *sweep, size_t point, size_t entrant,
                   be_breakdown *parts);
