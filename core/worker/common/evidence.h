/* What verification learnt about outputs that passed, and which parts of them it could not
 * check. */
#pragma once

#include "model/measurement.h"

typedef enum be_caveat_kind {
    BE_CAVEAT_HIDDEN,   /* this share of the values is so small that zeros would pass for them */
    BE_CAVEAT_DOUBTFUL, /* this share passed only because the output holds far larger values */
    BE_CAVEAT_ROUNDED,  /* it is off by this share, which the reference's rounding explains */
    BE_CAVEAT_PADDED,   /* this share of the bytes was taken for padding */
    BE_CAVEAT_KINDS
} be_caveat_kind;

typedef struct be_caveat {
    float share;     /* 0 if the caveat does not apply */
    uint32_t region; /* the output to which it applies most */
} be_caveat;

/* It holds no pointer, since the result cache hands it from worker to worker. */
typedef struct be_evidence {
    be_check check; /* BE_CHECK_NONE until an output has passed */
    be_caveat caveats[BE_CAVEAT_KINDS];
    uint64_t empty; /* a bit for each output that has room for elements, and was given none */
} be_evidence;
