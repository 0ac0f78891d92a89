/* What to measure next, as a pure function of the plan and the records so far. It alone decides
 * the pilot, the passes, skips for time and refinement, so a resumed run simply goes on. */
#pragma once

#include "store/run.h"

typedef struct be_visit_entrant {
    size_t entrant;
    be_cause skip;   /* if it has a text, record `skipped` with this cause and do not measure */
    const char *why; /* it is in this visit: for --debug */
    double seconds;  /* how long to spend in its calls; one warm-up and one sample at least */
} be_visit_entrant;

/* One visit to one point. Each entrant ends in a record, unless one fails: then the visit ends
 * there, and the entrants that have no record come up again. */
typedef struct be_visit {
    const be_sweep *sweep;
    uint64_t size;
    uint32_t pass; /* never falls; each new value gets a fresh worker */
    bool apart;    /* it has one variant, which needs a worker of its own */
    double pause;  /* seconds to stay idle first */
    be_visit_entrant *entrants;
    size_t entrant_count;
    uint64_t pinned_bytes; /* the most that the rest of this pass is known to need */
} be_visit;

static inline const char *be_variant_in(const be_visit *visit, size_t position)
{
    return visit->sweep->benchmark->entrants[visit->entrants[position].entrant].variant;
}

/* The same visit with the entrants of one variant only, or of two. `another` may be NULL. */
be_visit be_visit_of_variants(be_arena *arena, const be_visit *visit, const char *one,
                              const char *another);

/* The cells of the sweep's benchmark in which this entrant's variant has timed out, under its
 * timing. */
size_t be_count_hangs(const be_sweep *sweep, size_t entrant);

/* How to measure an entrant at this size, going by what the pilot has found so far. */
be_habits be_habits_at(const be_sweep *sweep, size_t entrant, uint64_t size, uint32_t pass);

/* False when the run is complete. */
bool be_schedule_next(be_arena *arena, const be_run *run, be_visit *visit);

/* A guess for the progress line; NaN until something has been measured. */
double be_schedule_seconds_left(const be_run *run, double worker_start_seconds);
