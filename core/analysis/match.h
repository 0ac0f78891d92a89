/* Who is compared with whom in a sweep. A match is one such comparison, between two sides. The
 * schedule spends its time on the same matches that the analysis reports. */
#pragma once

#include "store/run.h"

/* At each point a side is represented by the fastest of its entrants. */
typedef struct be_side {
    const char *name;
    size_t *entrants;
    size_t count;
} be_side;

typedef struct be_match {
    be_side contenders, rivals;
    be_timing timing;
    bool is_baseline; /* the contender is part of the baseline, so it cannot overtake it */
    bool is_open;     /* the sides are whole back ends, and not variants that the config names */
} be_match;

/* The headlines, then one match against the baseline for each entrant. */
typedef struct be_matches {
    be_match *items;
    size_t count, headline_count;
} be_matches;

be_matches be_matches_of(be_arena *arena, const be_sweep *sweep);

/* Only the best GPU variant against the best CPU variant, whichever headline the config names. */
be_matches be_gpu_matches_of(be_arena *arena, const be_sweep *sweep);

/* The order of headlines: the GPU's timings as reports show them, and the CPU's last. */
static inline be_timing be_headline_timing_at(size_t rank)
{
    return be_timing_shown_at((rank + 1) % BE_TIMING_COUNT);
}

/* Whether an entrant is in the race when the GPU is timed in that way. The old one of two builds
 * never is. */
static inline bool be_races_under(const be_entrant *entrant, be_timing timing)
{
    return !entrant->old_of && (entrant->timing == timing || !be_entrant_on_gpu(entrant));
}

/* A side's name in a sentence: "the best GPU variant" for "best-gpu". */
const char *be_side_words(const char *name);

/* Whether an entrant has a verified time anywhere in a sweep. */
bool be_has_times(const be_sweep *sweep, size_t entrant);

static inline bool be_cell_verified(const be_cell *cell)
{
    return cell->seen && cell->status == BE_STATUS_OK;
}
