/* y = factor * x + bias, beside small outputs of every other kind. */
#ifndef FROZEN_H
#define FROZEN_H

#include <breakeven/plugin.h>

/* The hooks test the harness, and make the result an `error` where it breaks its word. */
#define EXPECT(promise) ((promise) ? (void)0 : be_fail(call, "broken: %s", #promise))

enum { X, BIAS, Y, COUNTER, RECORDS, LENGTH, LIMITS }; /* places in call->data */
enum { OFFSET = 0, SIZE_AGAIN = 7 };                   /* places in call->shape */
enum { RECORD_BYTES = 3, MOST_RECORDS = 5, SCRATCH_BYTES = 1000, ALIGNMENT = 256 };

static inline float factor_of(be_call *call)
{
    return (float)(be_is(call, "sign", "minus") ? -be_real(call, "scale") : be_real(call, "scale"));
}

static inline bool is_aligned(const void *address)
{
    return address && (uintptr_t)address % ALIGNMENT == 0;
}

/* All the outputs but y, on the host. */
BE_EXTERN_C void write_small_outputs(be_call *call);

BE_EXTERN_C be_hook frozen_cuda_describe;
BE_EXTERN_C be_hook frozen_cuda;
BE_EXTERN_C be_hook frozen_mover;

#endif
