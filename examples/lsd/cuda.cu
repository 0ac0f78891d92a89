/* The same three steps as on the CPU, each a kernel. A part belongs to a block of one warp, which
 * takes 32 keys at a time. */
#include <breakeven/plugin.h>

#include <algorithm>
#include <utility>

constexpr unsigned DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, KEY_BITS = 32;
constexpr unsigned WARP = 32, ALL_LANES = ~0U;
constexpr unsigned LEAST_PART = 256, MOST_PARTS = 2048;

struct pass {
    const uint32_t *from;
    uint32_t *to;
    uint32_t *tallies; /* [digit][part] */
    uint32_t *totals;  /* [digit] */
    uint32_t size, parts, shift;

    __device__ uint32_t begin(uint32_t part) const
    {
        return uint64_t{size} * part / parts;
    }
    __device__ uint32_t digit(uint32_t key) const
    {
        return key >> shift & (DIGITS - 1);
    }
};

/* Replaces each value by the sum of those before it, and returns the sum of all. */
static __device__ uint32_t scan(uint32_t *values, uint32_t count)
{
    uint32_t carry = 0;
    for (uint32_t i = threadIdx.x; i - threadIdx.x < count; i += WARP) {
        const uint32_t mine = i < count ? values[i] : 0;
        uint32_t sum = mine;
        for (unsigned step = 1; step < WARP; step *= 2) {
            const uint32_t lower = __shfl_up_sync(ALL_LANES, sum, step);
            sum += threadIdx.x >= step ? lower : 0;
        }
        if (i < count)
            values[i] = carry + sum - mine;
        carry += __shfl_sync(ALL_LANES, sum, WARP - 1);
    }
    return carry;
}

static __global__ void count(pass p)
{
    __shared__ uint32_t counts[DIGITS];
    for (unsigned d = threadIdx.x; d < DIGITS; d += WARP)
        counts[d] = 0;
    __syncwarp();
    const uint32_t end = p.begin(blockIdx.x + 1);
#pragma unroll 8
    for (uint32_t i = p.begin(blockIdx.x) + threadIdx.x; i < end; i += WARP)
        atomicAdd(&counts[p.digit(p.from[i])], 1);
    __syncwarp();
    for (unsigned d = threadIdx.x; d < DIGITS; d += WARP)
        p.tallies[d * p.parts + blockIdx.x] = counts[d];
}

/* A block for each digit. The places are counted from that digit's first key. */
static __global__ void counts_to_places(pass p)
{
    const uint32_t total = scan(p.tallies + blockIdx.x * p.parts, p.parts);
    if (threadIdx.x == 0)
        p.totals[blockIdx.x] = total;
}

static __global__ void move(pass p)
{
    __shared__ uint32_t places[DIGITS];
    for (unsigned d = threadIdx.x; d < DIGITS; d += WARP)
        places[d] = p.totals[d];
    scan(places, DIGITS);
    for (unsigned d = threadIdx.x; d < DIGITS; d += WARP)
        places[d] += p.tallies[d * p.parts + blockIdx.x];

    const uint32_t end = p.begin(blockIdx.x + 1);
    for (uint32_t first = p.begin(blockIdx.x); first < end; first += WARP) {
        const bool has_key = first + threadIdx.x < end;
        const uint32_t key = has_key ? p.from[first + threadIdx.x] : 0, digit = p.digit(key);
        /* Lanes with the same digit must keep their order, or the earlier passes are undone. */
        unsigned alike = __ballot_sync(ALL_LANES, has_key);
        for (unsigned bit = 1; bit < DIGITS; bit *= 2) {
            const unsigned set = __ballot_sync(ALL_LANES, digit & bit);
            alike &= digit & bit ? set : ~set;
        }
        const unsigned rank = __popc(alike & ((1U << threadIdx.x) - 1));
        __syncwarp();
        if (has_key)
            p.to[places[digit] + rank] = key;
        __syncwarp();
        if (has_key && rank == 0)
            places[digit] += __popc(alike);
    }
}

static uint32_t parts_of(const be_call *call)
{
    return uint32_t(std::min<uint64_t>((call->size - 1) / LEAST_PART + 1, MOST_PARTS));
}

BE_EXTERN_C void lsd_cuda_describe(be_call *call)
{
    if (call->size > INT32_MAX)
        be_decline(call, "its indices allow fewer than 2^31 keys");
    else
        be_scratch(call, BE_DEVICE,
                   (call->size + (parts_of(call) + 1) * DIGITS) * sizeof(uint32_t));
}

BE_EXTERN_C void lsd_cuda(be_call *call)
{
    const auto stream = static_cast<cudaStream_t>(call->stream);
    const uint32_t size = uint32_t(call->size), parts = parts_of(call);
    auto *from = static_cast<uint32_t *>(be_data(call, "keys"));
    auto *to = static_cast<uint32_t *>(call->device_scratch);
    uint32_t *totals = to + size, *tallies = totals + DIGITS;

    for (uint32_t shift = 0; shift < KEY_BITS; shift += DIGIT_BITS) {
        const pass p = {from, to, tallies, totals, size, parts, shift};
        count<<<parts, WARP, 0, stream>>>(p);
        counts_to_places<<<DIGITS, WARP, 0, stream>>>(p);
        move<<<parts, WARP, 0, stream>>>(p);
        std::swap(from, to);
    }
}
