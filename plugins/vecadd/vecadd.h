/* What every variant of the vecadd workload agrees on: call->size floats in each buffer, and
 *
 *     op=add      c = a + b
 *     op=copy     c = a, by the platform's own copy: a throughput to compare the sum's with
 */
#ifndef VECADD_H
#define VECADD_H

#include <breakeven/plugin.h>

/* Positions in call->data. There is no b for op=copy. */
enum vecadd_buffer { VECADD_C, VECADD_A, VECADD_B };

static inline bool vecadd_copies(be_call *call)
{
    return be_is(call, "op", "copy");
}

BE_EXTERN_C be_hook vecadd_serial;
BE_EXTERN_C be_hook vecadd_openmp;
BE_EXTERN_C be_hook vecadd_cuda;

#endif
