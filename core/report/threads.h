/* Where `threads` is swept: the headline again, with the CPU held to each thread count in turn. */
#pragma once

#include "report/words.h"

/* The thread counts that have a verified time, in the config's order. */
be_values be_swept_threads(be_arena *arena, const be_sweep *sweep);

typedef struct be_thread_findings {
    const be_value *threads;
    be_findings findings;  /* with at least one headline */
    bool repeats_baseline; /* with no GPU, the headline may be a comparison with the baseline */
} be_thread_findings;

/* None unless the sweep has several sizes and several thread counts. */
be_thread_findings *be_analyse_by_threads(be_arena *arena, const be_sweep *sweep, size_t *count);
