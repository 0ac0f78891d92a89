/* A check under way, and what it has found. */
#pragma once

#include "check/agenda.h"
#include "run/child.h"
#include "run/command.h"
#include "run/job.h"

#include <stdio.h>

/* The sizes up to this one are tried however long their calls take. */
enum { BE_NEVER_TOO_SLOW_SIZE = 33 };

/* One variant's results so far. It is not tried again after a failure. */
typedef struct be_variant_summary {
    const be_variant_spec *variant;
    be_status status; /* skipped until a point has passed or failed */
    size_t points;
    uint64_t least, most; /* sizes */
    const char *obstacle; /* why it cannot run at all, or NULL */
    size_t skips;
    const char *skip;  /* the first, with its place */
    bool is_reference; /* so it was compared with itself */
    size_t sanitized;  /* calls under the tools */
    uint64_t most_sanitized;
    uint64_t slow_size; /* one that was slow under the tool in use, or 0 */
} be_variant_summary;

typedef struct be_passed {
    be_entrant_point point;
    bool typical; /* the one size of its problem that gets the slowest tests */
} be_passed;

typedef struct be_failure {
    const char *culprit; /* a variant, or the workload's hooks */
    const char *place, *cause, *command;
} be_failure;

typedef struct be_checker {
    be_arena *arena;
    be_agenda agenda;
    be_invocation invocation;
    const char *gpu;               /* NULL if none is in use */
    uint32_t threads;              /* the default team */
    be_variant_summary *summaries; /* one for each of the agenda's variants */
    be_passed *passed;
    size_t passed_count;
    be_failure *failures;
    size_t failure_count;
    be_words warnings;
    size_t rejected;   /* corrupted outputs */
    bool hooks_failed; /* `check` accepted a corrupted output, or `fill` was faulty */
    bool cut_short;    /* the workload broke, so nothing more could be tried */
} be_checker;

/* `no_gpu` says why CUDA variants cannot run, or is NULL. */
void be_checker_begin(be_checker *checker, const char *no_gpu);

const be_benchmark *be_benchmark_at(const be_checker *checker, be_entrant_point point);
const be_entrant *be_entrant_at(const be_checker *checker, be_entrant_point point);
be_variant_summary *be_summary_at(const be_checker *checker, be_entrant_point point);
bool be_is_dropped(const be_variant_summary *summary);

/* "size 33, keys=u64, block=32" */
const char *be_place_of(const be_checker *checker, be_entrant_point point);

/* A job for the worker. The points differ in their entrants alone. */
be_request be_job_at(const be_checker *checker, be_request_kind kind,
                     const be_entrant_point *points, size_t count, uint64_t seed_offset);

be_failure *be_blame_variant(be_checker *checker, be_entrant_point point, const be_fault *fault);
void be_blame_workload(be_checker *checker, be_entrant_point point, const be_fault *fault);

/* Goes through the agenda. */
void be_checker_try_all(be_checker *checker, be_child *child);

/* Repeats what CUDA variants passed under each tool of compute-sanitizer. False if that cannot
 * run. */
bool be_sanitize(be_checker *checker, const be_child *plain, bool quiet, be_error *error);

/* All but the verdict. */
void be_checker_print(const be_checker *checker, FILE *out);
