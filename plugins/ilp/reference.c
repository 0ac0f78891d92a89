/* Threads start from a few values only, in random order. The reference steps each value once, and
 * so knows every thread's answer without repeating a GPU's work. */
#include "ilp.h"

#include <math.h>

enum { START_VALUES = 32, CHAIN_VALUES = START_VALUES + MAX_ILP };

void ilp_fill(be_call *call)
{
    float *starts = call->data[STARTS];
    for (uint64_t i = 0; i < call->size; i++)
        starts[i] = (float)(1 + be_random(call->seed, i) % START_VALUES);
}

/* The sanitizers would check these same few indices a billion times, which takes them seconds.
 * clang does not allow this attribute beside the next. */
#if defined(__SANITIZE_ADDRESS__) && !defined(__clang__)
__attribute__((no_sanitize("address", "undefined")))
#endif
#ifdef __x86_64__
__attribute__((target_clones("fma", "default"))) /* else each fmaf is a library call */
#endif
static void
step_all(float values[CHAIN_VALUES], uint32_t iterations)
{
    for (uint32_t step = 0; step < iterations; step++)
        for (size_t i = 0; i < CHAIN_VALUES; i++)
            values[i] = fmaf(values[i], GROWTH, STEP);
}

/* The bits that each value ends at. All inputs of a point share them, so the last ones are kept. */
static const uint32_t *final_bits(uint32_t iterations)
{
    static uint32_t bits[CHAIN_VALUES];
    static uint32_t known_iterations; /* 0 at first, which no config can ask for */
    if (iterations == known_iterations)
        return bits;
    float values[CHAIN_VALUES];
    for (size_t i = 0; i < CHAIN_VALUES; i++)
        values[i] = (float)i;
    step_all(values, iterations);
    memcpy(bits, values, sizeof bits);
    known_iterations = iterations;
    return bits;
}

void ilp_reference(be_call *call)
{
    const chains work = chains_of(call);
    const uint32_t *const bits = final_bits(work.iterations);
    for (uint64_t i = 0; i < work.threads; i++) {
        uint32_t digest = 0;
        for (uint32_t chain = 0; chain < work.ilp; chain++)
            digest += bits[(uint32_t)work.starts[i] + chain];
        work.digests[i] = digest;
    }
}
