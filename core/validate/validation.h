/* A test of one section's rule, at random points that its run did not measure. */
#pragma once

#include "analysis/estimate.h"
#include "plan/catalogue.h"
#include "rule/rule.h"
#include "run/child.h"

/* A choice is good if it takes at most this many times as long as the best one. */
#define BE_GOOD_LOSS 1.1

enum { BE_MOST_VALIDATION_PASSES = 10 };

typedef struct be_validation {
    const be_rule_section *section;
    uint32_t timings;   /* a bit for each that is judged */
    be_run run;         /* in memory only, with a sweep of one size for each point */
    double **places;    /* of each point */
    bool **entered;     /* for each point, the entrants that are worth timing there */
    be_habits **habits; /* for each point and entrant, as the run found them nearby */
} be_validation;

/* points.c: up to `count` points, and none if the range has no others. `benchmark` is the run's,
 * with its plugins where they are now, and `specs` has what each of them declares. */
be_validation be_validation_make(be_arena *arena, const be_rule_section *section,
                                 const be_benchmark *benchmark, be_plugin_spec *const *specs,
                                 size_t count, uint64_t seed);

/* judge.c: the entrant that the rule chooses. */
size_t be_validation_choice(const be_validation *validation, size_t point, be_timing timing);

/* For each entrant, whether this pass should time it. That depends on the earlier passes alone. */
bool *be_validation_entrants(be_arena *arena, const be_validation *validation, size_t point,
                             uint32_t pass);

typedef struct be_finding {
    /* The chosen entrant's time over the best one's, and so at least 1. Infinite if only others
     * could run, and NaN if none could. */
    be_estimate loss;
    size_t chosen, rival; /* the rival is the fastest of the others */
} be_finding;

be_finding be_validation_finding(const be_validation *validation, size_t point, be_timing timing,
                                 uint32_t last_pass);

/* measure.c: false if it was interrupted before every point had a time. */
bool be_validation_measure(be_validation *validation, be_child *child, bool quiet);

/* print.c */
void be_validation_print(FILE *out, const be_validation *validation);
void be_write_validations(FILE *out, const be_validation *validations,
                          size_t count); /* validation.csv */
