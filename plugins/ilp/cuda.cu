/* One kernel for each ILP, since only an array with constant indices stays in registers. */
#include "ilp.h"

#include <algorithm>
#include <array>
#include <utility>

namespace
{

constexpr int MAX_BLOCK = 1024;

/* The loop's counter and branch take issue slots from the multiply-adds, so its body is long. */
constexpr int FMAS_PER_TRIP = 1024;

/* The constants are literals, so that an FFMA reads only two registers. The registers lie in two
 * banks, which each deliver one value per cycle. With three operands in registers, an FFMA could
 * issue only every second cycle, unless it shared an operand with the one before it. */
template <int ILP>
__device__ void step(float (&a)[ILP])
{
#pragma unroll
    for (int chain = 0; chain < ILP; chain++)
        a[chain] = fmaf(a[chain], GROWTH, STEP);
}

template <int ILP>
__global__ void __launch_bounds__(MAX_BLOCK) step_chains(const chains work)
{
    const uint64_t thread = uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (thread >= work.threads)
        return;

    float a[ILP];
#pragma unroll
    for (int chain = 0; chain < ILP; chain++)
        a[chain] = work.starts[thread] + static_cast<float>(chain);

    constexpr uint32_t STEPS_PER_TRIP = FMAS_PER_TRIP / ILP;
#pragma unroll 1
    for (uint32_t trips = work.iterations / STEPS_PER_TRIP; trips > 0; trips--) {
#pragma unroll
        for (uint32_t i = 0; i < STEPS_PER_TRIP; i++)
            step(a);
    }
#pragma unroll 4
    for (uint32_t left = work.iterations % STEPS_PER_TRIP; left > 0; left--)
        step(a);

    uint32_t digest = 0;
#pragma unroll
    for (int chain = 0; chain < ILP; chain++)
        digest += __float_as_uint(a[chain]);
    work.digests[thread] = digest;
}

template <int... INDEX>
auto kernels_for(std::integer_sequence<int, INDEX...>)
{
    return std::array{step_chains<INDEX + 1>...};
}

} // namespace

void ilp_cuda(be_call *call)
{
    static const auto kernels = kernels_for(std::make_integer_sequence<int, MAX_ILP>{});
    const chains work = chains_of(call);
    const auto block =
        static_cast<unsigned>(std::min(work.threads, static_cast<uint64_t>(be_int(call, "block"))));
    const auto blocks = static_cast<unsigned>((work.threads + block - 1) / block);
    kernels[work.ilp - 1]<<<blocks, block, 0, static_cast<cudaStream_t>(call->stream)>>>(work);
}
