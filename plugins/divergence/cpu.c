/* Like the lanes of a warp, the elements of a vector must all take the same path. So each path has
 * a queue of elements, which runs when it is full. */
#include "divergence.h"

#include "../multiply_add.h"

#include <omp.h>

/* Enough independent vectors to hide the latency of a multiply-add, in AVX2's 16 registers. */
enum { VECTORS = 12, WIDEST_LANES = 16 };

typedef struct queue {
    float values[VECTORS * WIDEST_LANES];
    uint32_t indices[VECTORS * WIDEST_LANES];
    uint32_t length;
} queue;

/* Inlined with a constant batch, which the compiler then keeps in vector registers. */
__attribute__((always_inline)) static inline void drain(const problem *work, uint32_t path,
                                                        queue *waiting, const uint32_t batch)
{
    /* Stepped in the queue itself, the values would be stored again after every step. */
    float values[VECTORS * WIDEST_LANES];
    for (size_t i = 0; i < batch; i++)
        values[i] = waiting->values[i];
    step_floats(values, batch, trips_of(work, path), GROWTH, step_of(work->flow, path));

    for (uint32_t i = 0; i < waiting->length; i++)
        work->results[waiting->indices[i]] = values[i];
    waiting->length = 0;
}

__attribute__((always_inline)) static inline void run_queues(const problem *work, uint32_t first,
                                                             uint32_t end, const uint32_t batch)
{
    queue queues[MAX_PATHS];
    memset(queues, 0, work->paths * sizeof(queue));

    for (uint32_t i = first; i < end; i++) {
        const uint32_t path = path_of(work, i, work->keys[i]);
        queue *waiting = &queues[path];
        waiting->values[waiting->length] = start_of(work->keys[i]);
        waiting->indices[waiting->length] = i;
        if (++waiting->length == batch)
            drain(work, path, waiting, batch);
    }
    for (uint32_t path = 0; path < work->paths; path++)
        if (queues[path].length > 0)
            drain(work, path, &queues[path], batch);
}

#ifdef __x86_64__
__attribute__((target("avx512f"))) static void run_avx512(const problem *work, uint32_t first,
                                                          uint32_t end)
{
    run_queues(work, first, end, VECTORS * 16);
}

__attribute__((target("avx2,fma"))) static void run_avx2(const problem *work, uint32_t first,
                                                         uint32_t end)
{
    run_queues(work, first, end, VECTORS * 8);
}
#endif

static void run_range(const problem *work, uint32_t first, uint32_t end)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        run_avx512(work, first, end);
    else if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        run_avx2(work, first, end);
    else
#endif
        run_queues(work, first, end, VECTORS * 4);
}

void divergence_serial(be_call *call)
{
    const problem work = problem_of(call);
    run_range(&work, 0, (uint32_t)work.count);
}

void divergence_openmp(be_call *call)
{
    const problem work = problem_of(call);
#pragma omp parallel
    {
        const uint64_t thread = (uint64_t)omp_get_thread_num();
        const uint64_t team = (uint64_t)omp_get_num_threads();
        run_range(&work, (uint32_t)(work.count * thread / team),
                  (uint32_t)(work.count * (thread + 1) / team));
    }
}
