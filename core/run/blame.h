/* Finds out whose fault a failure is, by trying variants alone and in pairs, each time in a new
 * worker. The variants of a visit share a process and its buffers, so the one that fails need not
 * be the one at fault. For example, a library's thread may write to an output after its own call
 * has returned, and so corrupt the output of whichever variant runs next. */
#pragma once

#include "run/child.h"
#include "schedule/schedule.h"

typedef struct be_inquiry {
    be_arena *arena;
    be_child *child;
    const be_run *run;
    const be_visit *visit;   /* in which the failure came */
    const be_visit *earlier; /* what the same worker had measured just before; or NULL */
    uint64_t retries;        /* so far */
} be_inquiry;

typedef struct be_blame {
    bool stands;    /* if so, `fault` is to be stored */
    be_fault fault; /* its entrant is a position in the visit */
    /* The rest is set if the variant fails beside one other, and passes alone. */
    const char *neighbour;
    const be_benchmark *section; /* the neighbour's */
    const char *warning;
    be_visit cleared;      /* the part of the visit that passed alone */
    const be_reply *reply; /* to that part */
} be_blame;

/* The answer means nothing if we were interrupted. */
be_blame be_find_blame(be_inquiry *inquiry, const be_fault *fault);

/* The position of the entrant that a fault names, or BE_ABSENT if it names all. */
static inline size_t be_position_of(const be_fault *fault, const be_visit *visit)
{
    return fault->entrant < 0 || (size_t)fault->entrant >= visit->entrant_count
               ? BE_ABSENT
               : (size_t)fault->entrant;
}
