/* What one visit found out about one entrant. docs/results.md describes the stored fields. */
#pragma once

#include "base/schema.h"

enum { BE_PILOT = 0 }; /* the pass that only learns the costs; the others count from 1 */

typedef enum be_status {
    BE_STATUS_OK,
    BE_STATUS_WRONG,
    BE_STATUS_ERROR,
    BE_STATUS_TIMEOUT,
    BE_STATUS_SKIPPED
} be_status;

/* How a result was verified. */
typedef enum be_check {
    BE_CHECK_NONE,
    BE_CHECK_REFERENCE,
    BE_CHECK_PLUGIN,
    BE_CHECK_CHECKER,    /* a program of the user's */
    BE_CHECK_UNVERIFIED, /* the user turned checking off */
    BE_CHECK_KINDS
} be_check;

typedef enum be_cause_kind {
    BE_CAUSE_UNSTATED,    /* a remark, or any cause in a run that stored no kinds */
    BE_CAUSE_UNAVAILABLE, /* the build cannot run the variant */
    BE_CAUSE_UNSUPPORTED, /* an extension does not handle these values */
    BE_CAUSE_NO_GPU,
    BE_CAUSE_TOO_SLOW, /* predicted from the smaller sizes */
    BE_CAUSE_NO_MEMORY,
    BE_CAUSE_DECLINED, /* by the plugin */
    BE_CAUSE_MISMATCH, /* verification found a fault */
    BE_CAUSE_REPORTED, /* an error that the plugin, CUDA or the worker reported */
    BE_CAUSE_CRASH,
    BE_CAUSE_HANG,
    BE_CAUSE_NO_GRAPH, /* the call cannot be captured and replayed */
    /* Remarks on a time that was measured in a special way, and is sound. See be_habits. */
    BE_CAUSE_REMEMBERS,
    BE_CAUSE_UNEVEN,
    BE_CAUSE_SPINS,
    /* Remarks on a time that may mislead. */
    BE_CAUSE_PREPARED, /* the input never changes, and the work may have been done beforehand */
    BE_CAUSE_CORES     /* it does not use the cores that the table says */
} be_cause_kind;

static inline bool be_casts_doubt(be_cause_kind kind)
{
    return kind == BE_CAUSE_PREPARED || kind == BE_CAUSE_CORES;
}

/* Code tests the kind. The text is only for people to read. */
typedef struct be_cause {
    be_cause_kind kind;
    const char *text; /* "" for none */
} be_cause;

/* Each is indexed by its enum, and ends with NULL. */
extern const char *const be_status_names[];
extern const char *const be_check_names[];
extern const char *const be_cause_names[];

/* The work of one call at one point. */
typedef struct be_call_work {
    double elements, bytes, flops;
    double upload_bytes, download_bytes;
    double working_set;    /* bytes in all buffers */
    bool double_precision; /* some buffer is f64, so the flops are taken to be too */
} be_call_work;

/* The bytes of each buffer that a call copies one way. It is empty if the call copies at most one
 * buffer, and copies all of it, since be_call_work then has the size. Release 1.0 stored none. */
typedef struct be_buffer_sizes {
    uint64_t *bytes;
    size_t count;
} be_buffer_sizes;

/* One bar of a timeline, in seconds from the start of the call. */
typedef struct be_span {
    const char *label;
    const char *lane; /* "stream 1", "thread 0" */
    double start, end;
} be_span;

/* The seconds that a program pays once, however many calls follow. A cost is 0 where the entrant
 * does not have it, and also where this visit did not measure it. */
typedef struct be_costs {
    double start; /* starting CUDA in this worker, so it is the same at every point of a pass */
    double setup; /* the variant's `setup` at this point */
    /* How much longer its first call took than a later one. A worker makes only one first call of
     * a variant, so each pass has this at a single point. */
    double first_call;
    /* These two are measured at every point in the pilot, and in later passes only where cheap. */
    double allocate; /* its GPU buffers and its scratch */
    double pin;      /* its pinned buffers and scratch, or the copier's memory */
} be_costs;

/* What the pilot found out about a variant, and the later passes must allow for. */
typedef struct be_habits {
    bool remembers;   /* it is faster on an input that it has seen before */
    bool own_threads; /* it works on threads or processes other than the worker's OpenMP team */
    bool only_team; /* it works on that team and starts nothing else, so its caller stays pinned */
    bool spins;     /* its threads keep running between calls */
    uint32_t warm_up_calls; /* it was slow for so many calls, and then took steady_seconds */
    double steady_seconds;
    uint32_t period; /* some calls are slow, so only a mean over this many is fair; else 0 */
} be_habits;

extern const be_field be_habits_fields[];

/* Such a variant has visits of its own, where it neither disturbs other variants nor is
 * disturbed. */
static inline bool be_is_measured_apart(const be_habits *habits)
{
    return habits->remembers || habits->own_threads || habits->spins;
}

/* A line of results.jsonl: what one pass found for one entrant at one point. */
typedef struct be_record {
    size_t benchmark, problem, entrant;
    uint64_t size;
    uint32_t pass;
    be_status status;
    be_cause cause;  /* why it is not ok, or a remark */
    double *samples; /* seconds a call; only when ok */
    size_t sample_count;
    uint32_t batch; /* calls in a sample */
    be_check check;
    bool empty_output; /* an output was empty in every call, so the check saw none of it */
    be_call_work work;
    bool fits_cache;       /* the working set fits the last-level cache of whatever ran it */
    double spent;          /* seconds in this entrant's calls, untimed ones included */
    double elapsed;        /* its share of the visit's wall clock, filling and checking included */
    uint64_t pinned_bytes; /* what the visit needed */
    double gpu_mhz;        /* the SM clock just afterwards; 0 if unknown */
    double cores;          /* in the pilot, a CPU variant's CPU time over its wall time; else 0 */
    be_habits habits;      /* only in the pilot */
    be_costs costs;
    /* The harness's copies alone, each with its wait, from extra calls. They are 0 where it copies
     * nothing. A call of 2 ms or more has them only in the pilot. */
    double upload_seconds, download_seconds;
    be_buffer_sizes uploads, downloads; /* of the last of those calls */
    be_span *spans;
    size_t span_count;
} be_record;

/* The outcome is all of a record but the fields that say what was measured. */
json_t *be_outcome_to_json(const be_record *record);
bool be_outcome_from_json(be_arena *arena, const json_t *json, be_record *record, be_error *error);
