/* One machine's times between its measured points. The logarithm of a time is interpolated over the
 * logarithms of the size and of the numeric parameters, which is exact for a time such as c n^2 k.
 */
#pragma once

#include "rule/space.h"

typedef struct be_guess {
    double log_time; /* NaN if the entrant did not run at one of the nearest points */
    double error;    /* the standard error of that logarithm */
} be_guess;

typedef struct be_surface {
    const be_space *space;
    const be_source *source;
    struct be_sweep_times *sweeps;
} be_surface;

be_surface be_surface_of(be_arena *arena, const be_space *space, const be_source *source);

/* Writes a guess for each entrant. False if the place lies outside what this machine measured. */
bool be_surface_at(const be_surface *surface, const double *place, be_guess *guesses);
