/* A run in memory: its plan, and every record so far filed by point and entrant. */
#ifndef BE_STORE_RUN_H
#define BE_STORE_RUN_H

#include "plan/plan.h"
#include "store/ceilings.h"
#include "store/roster.h"

enum { BE_PILOT = 0 }; /* the pass that only learns the costs; the others count from 1 */

typedef struct be_machine {
    const char *cpu;
    const char *gpu;             /* NULL if none was usable */
    const char *no_gpu;          /* then why not, or NULL if the plan wanted none */
    uint32_t threads;            /* the default team */
    const char *details;         /* all that was stored about it, as JSON text */
    const char *tag;             /* "A", in a report on several machines; otherwise NULL */
    double cpu_cache, gpu_cache; /* last level, in bytes; 0 if unknown */
} be_machine;

/* One call at one point. */
typedef struct be_workload {
    double elements, bytes, flops;
    double upload_bytes, download_bytes;
    double working_set;    /* bytes in all buffers */
    bool double_precision; /* some buffer is f64, so the flops are taken to be too */
} be_workload;

/* One bar of a timeline, in seconds from the start of the call. */
typedef struct be_span {
    const char *label;
    const char *lane; /* "stream 1", "thread 0" */
    double start, end;
} be_span;

/* A line of results.jsonl: what one pass found for one entrant at one point. */
typedef struct be_record {
    size_t benchmark, problem, entrant;
    uint64_t size;
    uint32_t pass;
    be_status status;
    const char *note; /* "" for none */
    double *samples;  /* seconds a call; only when ok */
    size_t sample_count;
    uint32_t batch; /* calls in a sample */
    be_check check;
    be_workload work;
    bool fits_cache;       /* the working set fits the last-level cache of whatever ran it */
    double spent;          /* seconds in this entrant's calls, untimed ones included */
    double elapsed;        /* its share of the visit's wall clock, filling and checking included */
    uint64_t pinned_bytes; /* what the visit needed */
    double gpu_mhz;        /* the SM clock just afterwards; 0 if unknown */
    be_span *spans;
    size_t span_count;
} be_record;

/* Seconds a call, in the order taken: one from each round of a visit, while its time lasted. */
typedef struct be_samples {
    const double *seconds;
    size_t count;
} be_samples;

/* All records of one entrant at one point. One that fails voids the others. */
typedef struct be_cell {
    bool seen;
    bool closed; /* skipped after it had times, as when memory ran short: they stand */
    be_status status;
    const char *note;
    double *medians; /* indexed by pass, BE_PILOT to benchmark->passes; NaN where not measured */
    be_samples *samples; /* likewise */
    size_t sample_count; /* outside the pilot */
    double spent;        /* summed over the passes outside the pilot */
    double pilot_spent, last_elapsed;
    be_check check;
    bool fits_cache;
    double gpu_mhz;
    be_span *spans;
    size_t span_count;
} be_cell;

typedef struct be_point {
    uint64_t size;
    bool refined;     /* added near a crossing: not among the config's sizes */
    const char *file; /* the path of the one that set the size, or NULL */
    be_workload work;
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
    const be_roster *roster; /* of the benchmark */
} be_sweep;

typedef struct be_run {
    be_arena *arena;
    be_plan plan;
    be_machine machine;
    const char *started; /* ISO 8601 */
    const char *command; /* as a shell would take it; of joined runs, one to a line */
    const char *sources; /* in a report on several runs, the folders that this is from; or NULL */
    be_sweep *sweeps;    /* by benchmark, then problem */
    size_t sweep_count;
    const char **warnings;
    size_t warning_count;
    const char **profiles; /* the stored lines of `harness profile`, as JSON text */
    size_t profile_count;
    be_ceilings ceilings;
    bool finished;
} be_run;

/* Lays out the sweeps of run->plan, with no records yet. */
void be_run_begin(be_run *run);

/* By its benchmark's name and its problem's label; NULL if there is none. */
be_sweep *be_run_find(const be_run *run, const char *name, const char *label);

/* The sweep's point of that size, added as a refined one if it is new. */
be_point *be_run_point(be_run *run, be_sweep *sweep, uint64_t size);

/* Copies what it keeps. The record's indices and pass must lie within the plan. */
void be_run_add(be_run *run, const be_record *record);

/* False if the run has that warning already. */
bool be_run_warn(be_run *run, const char *text);

/* True if any cell is wrong, an error or a time-out. */
bool be_run_failed(const be_run *run);

#endif
