/* A run in memory: its plan, and every record so far filed by point and entrant. */
#pragma once

#include "base/names.h"
#include "model/conditions.h"
#include "model/measurement.h"
#include "store/clock_step.h"

/* Seconds a call, in the order taken: one from each round of a visit, while its time lasted. */
typedef struct be_samples {
    const double *seconds;
    size_t count;
} be_samples;

/* All records of one entrant at one point. If one of them is a failure, the others do not count. */
typedef struct be_cell {
    bool seen;
    bool closed; /* skipped after it had times, as when memory ran out; those are kept */
    be_status status;
    be_cause cause;
    double *medians; /* indexed by pass, BE_PILOT to benchmark->passes; NaN where not measured */
    be_samples *samples; /* likewise */
    be_costs *costs;     /* likewise, but 0 where not measured; and so are the next two */
    double *upload_seconds, *download_seconds;
    be_buffer_sizes uploads, downloads;
    size_t sample_count; /* outside the pilot */
    double spent;        /* summed over the passes outside the pilot */
    double pilot_spent, last_elapsed;
    be_check check;
    bool empty_output;
    bool fits_cache;
    double gpu_mhz;
    double clock_step; /* of the clock that timed it, in seconds, if that is coarse; else 0 */
    double cores;      /* 0 if unknown */
    be_habits habits;
    be_span *spans;
    size_t span_count;
} be_cell;

typedef struct be_point {
    uint64_t size;
    bool refined;     /* added near a crossover: not among the config's sizes */
    const char *file; /* the path of the one that set the size, or NULL */
    be_call_work work;
    uint64_t pinned_bytes;
    be_cell *cells; /* one for each entrant */
} be_point;

/* One problem of one benchmark, over the sizes. The config's sizes are there from the start. */
typedef struct be_sweep {
    const be_benchmark *benchmark;
    const be_problem *problem;
    size_t benchmark_index, problem_index;
    be_point *points; /* ascending; moved when a record brings a new size */
    size_t point_count;
    be_step_tally event_readings;
} be_sweep;

/* The verdict on one line of a benchmark's `expect`, for one of its problems. */
typedef struct be_judgement {
    const char *benchmark, *problem; /* a name and a label */
    const char *expectation;         /* as a config would spell it */
    bool held;
    const char *breach; /* where it did not hold; else NULL */
} be_judgement;

typedef struct be_run {
    be_arena *arena;
    be_plan plan;
    be_machine machine;
    const char *version; /* of the release that began it */
    const char *started; /* ISO 8601 */
    const char *command; /* as a shell would take it; of joined runs, one to a line */
    const char *sources; /* in a report on several runs, the folders that this is from; or NULL */
    be_sweep *sweeps;    /* by benchmark, then problem */
    size_t sweep_count;
    be_names sweep_names, *entrant_names; /* as stored lines name them; the latter by benchmark */
    be_names warnings;
    be_names apart; /* variants that need a worker of their own: see be_is_apart */
    be_judgement *judgements;
    size_t judgement_count;
    const char **profiles; /* the stored lines of `harness profile`, as JSON text */
    size_t profile_count;
    bool finished;
    uint64_t last_line; /* the number of the latest stored line */
    const char *damage; /* what is missing from the stored file, as a sentence; or NULL */
} be_run;

/* Lays out the sweeps of run->plan, with no records yet. False if the plan lists something twice,
 * as only a damaged one does. */
bool be_run_begin(be_run *run);

/* A key of sweep_names or entrant_names. No name or label holds a line break. */
static inline const char *be_stored_name(be_arena *arena, const char *a, const char *b,
                                         const char *c)
{
    return be_format(arena, "%s\n%s\n%s", a, b, c);
}

/* The sweep's point of that size, added as a refined one if it is new. */
be_point *be_run_point(be_run *run, be_sweep *sweep, uint64_t size);

/* Gives a cell new, empty arrays for the pilot and for so many passes. */
void be_cell_allocate(be_arena *arena, be_cell *cell, uint32_t passes);

/* Copies what it keeps. The record's indices and pass must lie within the plan. */
void be_run_add(be_run *run, const be_record *record);

static inline be_conditions be_conditions_of(const be_run *run, const be_sweep *sweep)
{
    return (be_conditions){&run->machine, sweep->benchmark};
}

/* The link.* keys come from `harness report --set`, so all its benchmarks have the same. */
static inline bool be_run_is_predicted(const be_run *run)
{
    return run->plan.benchmark_count > 0 && be_is_predicted(run->plan.benchmarks);
}

be_sweep *be_run_sweep(const be_run *run, size_t benchmark, size_t problem);

/* The sweep of this run that measures the same as one of another run, or NULL. */
be_sweep *be_run_twin(const be_run *run, const be_sweep *other);

/* Whether another variant has failed beside this one, and passed without it. */
bool be_is_apart(const be_run *run, const be_benchmark *benchmark, const char *variant);

/* True if any cell is wrong, an error or a time-out, or if an `expect` did not hold. */
bool be_run_failed(const be_run *run);
