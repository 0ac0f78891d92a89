/* Two runs side by side, or the two builds of one run. */
#pragma once

#include "analysis/analysis.h"

#include <stdio.h>

typedef enum be_change_kind {
    BE_STEADY, /* within the threshold */
    BE_UNSURE, /* past it, but not past the noise */
    BE_SLOWER,
    BE_FASTER,
    BE_FAILING,   /* is wrong, an error or a time-out */
    BE_DROPPED,   /* was ok; is skipped */
    BE_RECOVERED, /* is ok, and was not */
    BE_APPEARED,
    BE_VANISHED,
    BE_CHANGE_KINDS
} be_change_kind;

/* One entrant at one size. */
typedef struct be_change {
    be_change_kind kind;
    uint64_t size;
    const be_point *old_point, *new_point;
    const be_cell *before, *after; /* NULL where it was not measured */
    be_estimate ratio;             /* the new time over the old; NaN unless both are ok */
} be_change;

/* One entrant of one sweep. */
typedef struct be_history {
    const be_sweep *old_sweep, *new_sweep; /* one may be NULL */
    const be_sweep *sweep;                 /* the new, or else the old */
    const be_entrant *entrant;
    size_t old_entrant, new_entrant; /* BE_ABSENT where a run lacks it */
    be_change *changes;              /* by size; at least one */
    size_t count;
} be_history;

/* A verdict that changed, or a crossover that moved. */
typedef struct be_move {
    const be_sweep *old_sweep, *new_sweep;
    const be_comparison *before, *after;
} be_move;

typedef struct be_gate {
    double threshold;        /* 0.05 for 5% */
    const char *relative_to; /* a variant whose time in each pass divides the others', or NULL */
} be_gate;

typedef struct be_changes {
    const be_run *before, *after;
    bool paired; /* those are one run, in which two builds took turns */
    be_gate gate;
    be_history *histories; /* those of a sweep are neighbours */
    size_t history_count;
    be_move *moves;
    size_t move_count;
    size_t compared;         /* measurements that are ok in both runs */
    size_t without_interval; /* among those */
    size_t without_control;  /* among those: `relative_to` was not timed with them in both runs */
    size_t slower_histories; /* those that are BE_SLOWER at some size */
    double least, most;      /* of the ratios */
    size_t counts[BE_CHANGE_KINDS];
} be_changes;

be_changes be_compare_runs(be_arena *arena, const be_run *before, const be_run *after,
                           be_gate gate);

be_changes be_compare_builds(be_arena *arena, const be_run *run, double threshold);

static inline bool be_has_regression(const be_changes *changes)
{
    return changes->counts[BE_SLOWER] + changes->counts[BE_FAILING] > 0;
}

void be_print_changes(FILE *out, const be_changes *changes);

/* A chart for each sweep. False if a file cannot be written. */
bool be_draw_changes(const be_changes *changes, const char *folder, be_error *error);
