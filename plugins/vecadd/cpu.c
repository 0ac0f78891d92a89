/* Vector addition on the CPU, with the widest vectors that it has. */
#include "vecadd.h"

#include <omp.h>

enum {
    LINE_FLOATS = 16,
    STREAMING_MIN = 1 << 23 /* 96 MiB in all: too much to stay in cache from call to call */
};

#ifdef __x86_64__
#include <immintrin.h>

/* Writes straight to memory. An ordinary store would first read c into the cache, which is a
 * quarter of the traffic. `c` starts on a cache line. Returns how many elements it wrote. */
static size_t add_streaming(float *c, const float *a, const float *b, size_t count)
{
    const size_t whole_lines = count - count % LINE_FLOATS;
    for (size_t i = 0; i < whole_lines; i += sizeof(__m128) / sizeof *c)
        _mm_stream_ps(c + i, _mm_add_ps(_mm_load_ps(a + i), _mm_load_ps(b + i)));
    _mm_sfence();
    return whole_lines;
}

#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED
#endif

VECTORISED static void add(float *c, const float *a, const float *b, size_t count)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        c[i] = a[i] + b[i];
}

static void run_range(be_call *call, bool copies, size_t first, size_t end)
{
    float *c = call->data[VECADD_C];
    const float *a = call->data[VECADD_A];
    if (copies) {
        memcpy(c + first, a + first, (end - first) * sizeof *c);
        return;
    }
    const float *b = call->data[VECADD_B];
#ifdef __x86_64__
    if (call->size >= STREAMING_MIN)
        first += add_streaming(c + first, a + first, b + first, end - first);
#endif
    add(c + first, a + first, b + first, end - first);
}

void vecadd_serial(be_call *call)
{
    run_range(call, vecadd_copies(call), 0, call->size);
}

void vecadd_openmp(be_call *call)
{
    const bool copies = vecadd_copies(call);
#pragma omp parallel
    {
        /* Shares of whole cache lines, so that no two threads write to one. */
        const size_t lines = call->size / LINE_FLOATS;
        const size_t threads = (size_t)omp_get_num_threads();
        const size_t next = (size_t)omp_get_thread_num() + 1;
        run_range(call, copies, lines * (next - 1) / threads * LINE_FLOATS,
                  next == threads ? call->size : lines * next / threads * LINE_FLOATS);
    }
}
