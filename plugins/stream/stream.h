/* Each element is stepped `iterations` times through a = a * GROWTH + STEP, fused. */
#ifndef STREAM_H
#define STREAM_H

#include <breakeven/plugin.h>

enum { INPUT, OUTPUT }; /* the buffers */

/* Just above 1, so that every step changes the value and a loop that ends early is wrong. */
#define GROWTH 0x1.000002p0f
#define STEP 0x1.4p-10f

/* The whole array, or a part of it. */
typedef struct slice {
    const float *in;
    float *out;
    uint64_t count;
    uint32_t iterations;
} slice;

static inline slice whole_array(be_call *call)
{
    const slice whole = {(const float *)call->data[INPUT], (float *)call->data[OUTPUT], call->size,
                         (uint32_t)be_int(call, "iterations")};
    return whole;
}

/* At most `most` elements from `first` on; none if that is past the end. */
static inline slice part_of(slice whole, uint64_t first, uint64_t most)
{
    const uint64_t skipped = first < whole.count ? first : whole.count;
    const uint64_t left = whole.count - skipped;
    const slice part = {whole.in + skipped, whole.out + skipped, left < most ? left : most,
                        whole.iterations};
    return part;
}

BE_EXTERN_C void stream_on_cpu(slice part);

BE_EXTERN_C be_hook stream_fill;
BE_EXTERN_C be_hook stream_reference;
BE_EXTERN_C be_hook stream_serial;
BE_EXTERN_C be_hook stream_openmp;
BE_EXTERN_C be_hook stream_compute;
BE_EXTERN_C be_hook stream_close;
BE_EXTERN_C be_hook stream_sync;
BE_EXTERN_C be_hook stream_concurrent;
BE_EXTERN_C be_hook stream_describe_whole;
BE_EXTERN_C be_hook stream_depth;
BE_EXTERN_C be_hook stream_breadth;
BE_EXTERN_C be_hook stream_describe_chunks;
BE_EXTERN_C be_hook stream_open_chunks;
BE_EXTERN_C be_hook stream_buffered;
BE_EXTERN_C be_hook stream_describe_buffered;
BE_EXTERN_C be_hook stream_open_buffered;
BE_EXTERN_C be_hook stream_hybrid;
BE_EXTERN_C be_hook stream_cuda;
BE_EXTERN_C be_hook stream_describe_cuda;
BE_EXTERN_C be_hook stream_open_cuda;

#endif
