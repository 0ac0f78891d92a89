/* Each element takes one of `paths` paths, and there steps a = a * GROWTH + the path's own step. */
#ifndef DIVERGENCE_H
#define DIVERGENCE_H

#include <breakeven/plugin.h>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

enum { MAX_PATHS = 32, WARP = 32, BLOCK = 256, START_VALUES = 64 };
enum { KEYS, RESULTS }; /* the buffers */

/* In the order of the parameters' choices. */
typedef enum chooser { BY_THREAD, BY_WARP, BY_BLOCK, BY_DATA } chooser;
typedef enum control { BRANCH, LOOP } control;

/* Just above 1, so that every step changes the value and a loop that ends early is wrong. */
#define GROWTH 0x1.000002p0f

typedef struct problem {
    const uint32_t *keys;
    float *results;
    uint64_t count;
    uint32_t paths, iterations;
    chooser by;
    control flow;
} problem;

static inline problem problem_of(be_call *call)
{
    const problem work = {(const uint32_t *)call->data[KEYS],
                          (float *)call->data[RESULTS],
                          call->size,
                          (uint32_t)be_int(call, "paths"),
                          (uint32_t)be_int(call, "iterations"),
                          (chooser)be_int(call, "by"),
                          (control)be_int(call, "flow")};
    return work;
}

ANYWHERE static inline float start_of(uint32_t key)
{
    return (float)(1 + key % START_VALUES);
}

ANYWHERE static inline uint32_t path_of(const problem *work, uint32_t index, uint32_t key)
{
    const uint32_t choice = work->by == BY_THREAD  ? index
                            : work->by == BY_WARP  ? index / WARP
                            : work->by == BY_BLOCK ? index / BLOCK
                                                   : key / START_VALUES;
    return choice % work->paths;
}

/* Branches differ in their step, and loops in their length. */
ANYWHERE static inline float step_of(control flow, uint32_t path)
{
    return (float)(MAX_PATHS + (flow == BRANCH ? path : 0)) * 0x1p-12f;
}

/* Lengths are spread evenly around `iterations`, so that more paths are no more work. */
ANYWHERE static inline uint32_t trips_of(const problem *work, uint32_t path)
{
    return work->flow == LOOP ? work->iterations * (2 * path + 1) / work->paths : work->iterations;
}

BE_EXTERN_C be_hook divergence_reference;
BE_EXTERN_C be_hook divergence_serial;
BE_EXTERN_C be_hook divergence_openmp;
BE_EXTERN_C be_hook divergence_cuda;
BE_EXTERN_C be_hook divergence_grouped;

#endif
