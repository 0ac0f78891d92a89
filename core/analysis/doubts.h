/* Reasons to trust a comparison less than its figures suggest. */
#pragma once

#include "analysis/pairing.h"

/* From the most serious to the least. */
typedef enum be_doubt_kind {
    BE_DOUBT_UNVERIFIED,   /* the user turned checking off */
    BE_DOUBT_PARTLY_WRONG, /* a variant that counts was wrong somewhere in the sweep */
    BE_DOUBT_FAILED,       /* a variant that should have counted has failed */
    BE_DOUBT_REMARK,       /* the harness saw something suspect while it measured */
    BE_DOUBT_TWO_GROUPS,   /* the passes fall into two groups with different winners */
    BE_DOUBT_DROPOUT,      /* the lead changes only because a result is missing */
    BE_DOUBT_FEW_PASSES,   /* the verdict has no interval behind it */
    BE_DOUBT_WIDE,         /* a crossover's interval is wide */
    BE_DOUBT_CLIMBING,     /* the contender is not ahead at the largest size, but is gaining */
    BE_DOUBT_KINDS
} be_doubt_kind;

/* The words of the CSV files. */
extern const char *const be_doubt_names[BE_DOUBT_KINDS];

#define BE_WIDE_INTERVAL 2.0 /* its upper end over its lower */

typedef struct be_doubt {
    be_doubt_kind kind;
    size_t point;     /* BE_ABSENT if it concerns only the verdict on the whole sweep */
    size_t entrant;   /* BE_ABSENT if it concerns no single one */
    const char *text; /* the details, for the kinds that are also warnings; else NULL */
} be_doubt;

typedef struct be_doubts {
    be_doubt *items;
    size_t count;
} be_doubts;

/* One for each variant that has times, and also a wrong result. */
be_doubts be_partly_wrong(be_arena *arena, const be_sweep *sweep);

be_doubts be_doubts_of(be_arena *arena, const be_sweep *sweep, const be_match *match,
                       const be_outcome *outcome, be_doubts partly_wrong);

/* The first of that kind, or NULL. */
const be_doubt *be_find_doubt(be_doubts doubts, be_doubt_kind kind);
