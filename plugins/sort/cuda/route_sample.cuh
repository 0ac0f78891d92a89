/* The sample of a large input, from which its route is chosen. */
#ifndef SORT_CUDA_ROUTE_SAMPLE_CUH
#define SORT_CUDA_ROUTE_SAMPLE_CUH

#include "route.cuh"

constexpr uint32_t SAMPLE_THREADS = 1024;
constexpr uint32_t SAMPLE_ROWS = 2;
constexpr uint32_t SAMPLES = SAMPLE_THREADS * SAMPLE_ROWS;

/* Multiplying by it spreads near numbers over the top bits. */
constexpr uint32_t GOLDEN = 0x9e3779b9;

__device__ inline uint32_t scramble(uint32_t number)
{
    number *= GOLDEN;
    return (number ^ number >> 15) * GOLDEN;
}

/* From irregular positions, in case the keys are in order or have a period. No two positions are
 * the same, since they leave different remainders when divided by SAMPLES. */
template <typename Key>
__device__ Key sampled_key(const Sweep<Key> &sweep, uint32_t sample)
{
    return sweep.key_at(__umulhi(scramble(sample), sweep.count / SAMPLES) * SAMPLES + sample);
}

#endif
