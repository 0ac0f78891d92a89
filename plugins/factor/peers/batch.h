/* NVIDIA's batched functions take an array of the matrices' addresses, and fill one of statuses. */
#ifndef FACTOR_BATCH_H
#define FACTOR_BATCH_H

#include "../factor.h"

/* Both arrays are on the GPU. The statuses are never read, since that would wait for the GPU, and a
 * failed factorisation fails the check too. */
typedef struct factor_batch {
    void **matrices;
    int *statuses;
} factor_batch;

/* Asks for the device scratch that holds the arrays. */
BE_EXTERN_C be_hook factor_batch_describe;

/* Queues a kernel that writes the addresses, which may differ from call to call. */
BE_EXTERN_C factor_batch factor_batch_of(const be_call *call);

#endif
