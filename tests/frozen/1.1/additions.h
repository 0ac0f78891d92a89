/* Copies five inputs of different types to five outputs. */
#ifndef ADDITIONS_H
#define ADDITIONS_H

#include <breakeven/plugin.h>

/* The hooks test the harness, and make the result an `error` where it breaks its word. */
#define EXPECT(promise) ((promise) ? (void)0 : be_fail(call, "broken: %s", #promise))

/* Places in call->data. The output of each lies KINDS places further on. */
enum { HALF, BRAIN, COMPLEX32, COMPLEX64, MIXED, KINDS };

static inline size_t bytes_of(const be_call *call, int kind)
{
    static const size_t element_bytes[KINDS] = {2, 2, 8, 16, 4};
    return call->size * element_bytes[kind];
}

BE_EXTERN_C be_hook additions_cuda;
BE_EXTERN_C be_hook additions_copier_describe;
BE_EXTERN_C be_hook additions_copier_setup;
BE_EXTERN_C be_hook additions_copier;
BE_EXTERN_C be_hook additions_copier_teardown;

#endif
