/* What a rule for one section chooses among, and what it goes by, over all machines that ran it.
 *
 * A place in the space is an array with a number for each dimension. For example, {512, 64, 1} may
 * stand for 512 rows, k=64 and the second value of `activation`. */
#pragma once

#include "analysis/analysis.h"
#include "base/grammar.h"

/* The size, or a parameter of the problem that takes several values. */
typedef struct be_dimension {
    const char *name;
    be_values values;   /* those that were measured; none for the size */
    bool numeric;       /* if not, a place holds a position in `values` */
    bool whole;         /* every value is a whole number */
    double least, most; /* of the numbers */
} be_dimension;

/* One machine's results for the section. */
typedef struct be_source {
    const be_run *run;
    const be_benchmark *benchmark;
    const be_sweep *sweeps; /* one for each problem */
    double **places;        /* of each sweep, less its size; NaN for a parameter that it lacks */
    size_t *choices;        /* for each entrant, its choice or BE_ABSENT */
    uint32_t timings;       /* a bit for each one under which some choice has a time */
} be_source;

typedef struct be_space {
    const be_benchmark *benchmark; /* the first machine's, for its names */
    be_dimension *dimensions;      /* the size comes first */
    size_t dimension_count;
    be_ranges sizes; /* those that the plugin takes */
    be_values fixed; /* the parameters that keep one value */
    /* A variant with one tuning, whatever the entrant's timing. A variant that gave a wrong result
     * anywhere is no choice. */
    const be_entrant **choices;
    size_t choice_count;
    be_names wrong; /* those variants */
    be_source *sources;
    size_t source_count;
} be_space;

be_space be_space_of(be_arena *arena, const be_run *runs, size_t count, const char *section);

/* The number that lies `share` of the way along a dimension: by ratio if its numbers are positive.
 * A size is one that the plugin takes. */
double be_space_at(const be_space *space, size_t dimension, double share);

/* A value as the config spelt it. */
static inline const char *be_spelling(const be_value *value)
{
    return value->shown ? value->shown : value->text;
}
