/* A fingerprint of memory: the sum of this over its 64-bit words. A sum can be taken in any order,
 * so CPU threads and the GPU agree on it. Any change to a single word changes it. */
#pragma once

#include <stdint.h>

#ifdef __CUDACC__
__host__ __device__
#endif
    static inline uint64_t
    be_digest_word(uint64_t word, uint64_t index)
{
    uint64_t x = word + index * UINT64_C(0xd1342543de82ef95);
    x = (x ^ (x >> 32)) * UINT64_C(0xd6e8feb86659fd93);
    x = (x ^ (x >> 32)) * UINT64_C(0xd6e8feb86659fd93);
    return x ^ (x >> 32);
}
