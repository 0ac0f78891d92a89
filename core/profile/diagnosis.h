/* From figures to findings. A rule whose figures are missing finds nothing. */
#pragma once

#include "profile/profile.h"

typedef struct be_symptom {
    const char *name; /* "Bank conflicts" */
    const char *evidence, *cure;
    double cost; /* a rough share of the time that is at stake; it only ranks */
    const be_kernel *kernel;
} be_symptom;

typedef struct be_diagnosis {
    be_symptom *symptoms; /* the costliest first */
    size_t count;
} be_diagnosis;

be_diagnosis be_diagnose(be_arena *arena, const be_profile *profile);
