/* Likely causes of a mismatch that are no fault in a variant's arithmetic. A hint is "" or begins
 * with "; ", to follow the mismatch's own message. */
#pragma once

#include "worker/common/job.h"
#include "worker/verify/compare.h"

#define BE_WHY_CALLS_DIFFER                                                                        \
    "the cause may be a data race, state kept between calls, or its own random numbers: generate " \
    "those with be_random from a seed in an input, or allow for them with a `tolerance` or a "     \
    "`check`"

/* For structs that differ only in bytes where padding could be. */
const char *be_padding_hint(be_arena *arena, be_output_data got, be_output_data expected);

/* For integers that differ only where they are the positions of equal elements of an input. */
const char *be_tie_hint(be_arena *arena, const be_layout *layout, const be_buffer_set *inputs,
                        be_output_data got, be_output_data expected);

/* After a wrong output, calls the variant twice more. If the two outputs differ, that is added to
 * the fault's message. */
void be_see_if_calls_differ(be_instance *instance, size_t input);
