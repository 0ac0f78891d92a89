/* The `tf32x3` variant: splits B, then multiplies with the best engine that this GPU has. */
#include "../variants.h"
#include "mma.cuh"
#include "wgmma.cuh"

#include <cmath>

namespace
{

using Kernel = void(gemm_problem, Schedule, const Stage *);

struct Plan {
    Kernel *kernel;
    size_t shared_bytes;
    bool starts_early; /* while B is still being split */
    Schedule schedule;
};

/* In the time of one stage: starting and draining a block, and launching the join. */
constexpr double BLOCK_COST = 4, JOIN_COST = 2;

/* Splits the tiles of the last wave if that lets the busiest SM finish sooner. */
Schedule schedule_for(gemm_shape shape)
{
    const int sms = gpu_attribute(cudaDevAttrMultiProcessorCount);
    const int down = gemm_pieces(shape.m, TILE), across = gemm_pieces(shape.n, TILE);
    const int stages = gemm_pieces(shape.k, DEPTH), last = down * across % sms;
    Schedule best = {TILE, TILE, down, across, down * across, 1, nullptr};
    double least = stages + BLOCK_COST;
    for (int splits = 2; splits <= std::min(stages, MAX_SPLITS); splits++) {
        const int waves = gemm_pieces(last * splits, sms);
        const double cost = waves * (gemm_pieces(stages, splits) + BLOCK_COST) + JOIN_COST;
        if (cost < least && last * splits * TILE * TILE <= partial_sum_room(shape)) {
            least = cost;
            best.whole_tiles = down * across - last;
            best.splits = splits;
        }
    }
    return best;
}

/* The architecture that a kernel was compiled for, which may be older than the GPU: 80 for 8.0. */
int architecture_of(Kernel *kernel)
{
    cudaFuncAttributes attributes = {};
    cudaFuncGetAttributes(&attributes, kernel);
    return attributes.ptxVersion;
}

template <class Engine>
Plan plan_for(gemm_shape shape)
{
    constexpr size_t SHARED_BYTES = sizeof(typename Engine::Shared);
    static_assert(sizeof(Staging) <= SHARED_BYTES);
    Kernel *const kernel = shape.k % 4 ? tf32x3_tiles<Engine, false> : tf32x3_tiles<Engine, true>;
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, SHARED_BYTES);
    return {kernel, SHARED_BYTES, architecture_of(kernel) >= 90, schedule_for(shape)};
}

uint64_t stages_in_b(gemm_shape shape)
{
    return uint64_t(gemm_pieces(shape.n, TILE)) * gemm_pieces(shape.k, DEPTH);
}

} // namespace

void gemm_tf32x3_describe(be_call *call)
{
    const gemm_shape shape = gemm_shape_of(call);
    be_scratch(call, BE_DEVICE,
               sizeof(Stage) * stages_in_b(shape) + sizeof(float) * partial_sum_room(shape));
}

void gemm_tf32x3_setup(be_call *call)
{
    if (gpu_attribute(cudaDevAttrComputeCapabilityMajor) < 8)
        return be_decline(call, "TF32 needs a GPU of compute capability 8.0 or later");
    const bool has_wgmma = architecture_of(tf32x3_tiles<Wgmma, true>) == 90;
    if (be_is(call, "instruction", "wgmma") && !has_wgmma)
        return be_decline(call, "wgmma needs a GPU of compute capability 9.0");
    const Plan plan = has_wgmma && !be_is(call, "instruction", "mma")
                          ? plan_for<Wgmma>(gemm_shape_of(call))
                          : plan_for<Mma>(gemm_shape_of(call));
    gemm_keep(call, &plan, sizeof plan);
}

void gemm_tf32x3(be_call *call)
{
    const auto stream = static_cast<cudaStream_t>(call->stream);
    const Plan &plan = *static_cast<const Plan *>(call->state);
    const gemm_problem problem = gemm_problem_of(call);
    const uint64_t stages = stages_in_b(gemm_shape_of(call));
    auto *const split_b = static_cast<Stage *>(call->device_scratch);
    Schedule schedule = plan.schedule;
    schedule.partial_sums = reinterpret_cast<float *>(split_b + stages);

    tf32x3_split_b<<<stages, THREADS, 0, stream>>>(problem, split_b);
    cudaLaunchAttribute overlap = {cudaLaunchAttributeProgrammaticStreamSerialization};
    overlap.val.programmaticStreamSerializationAllowed = plan.starts_early;
    const cudaLaunchConfig_t launch = {
        dim3(schedule.blocks()), dim3(THREADS), plan.shared_bytes, stream, &overlap, 1};
    cudaLaunchKernelEx(&launch, plan.kernel, problem, schedule, split_b);
    join_splits(problem, schedule, stream);
}
