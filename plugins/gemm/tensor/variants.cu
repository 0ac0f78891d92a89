/* The variants `tf32x3` and `fp16x3`. A call launches up to three kernels: prepare.cuh splits the
 * operands into halves, kernel.cuh multiplies them, and ../cuda/join.cuh adds up any tiles that
 * were split along K.
 *
 * The kernel leaves the multiplying to an "engine", a class that drives the tensor cores with one
 * kind of instruction. Read formats.cuh first, then kernel.cuh, then mma.cuh, the simplest engine.
 */
#include "../cuda/join.cuh"
#include "../variants.h"
#include "mma.cuh"
#include "prepare.cuh"
#include "wgmma_fp16.cuh"
#include "wgmma_tf32.cuh"

#include <type_traits>

namespace
{

template <class Format>
struct Plan {
    void (*kernel)(gemm_problem, Schedule, Operands<Format>);
    size_t shared_bytes;
    unsigned blocks, threads;
    bool starts_early, takes_boxes;
    Schedule schedule;
};

/* In the time of one stage in TF32: starting and storing a share, launching the join, and joining
 * one piece. They were fitted to an H100, and need only be roughly right. */
constexpr double SHARE_COST = 2, JOIN_COST = 3, PIECE_COST = 0.03;

/* Splits the tiles of the last wave if that lets the busiest SM finish sooner. */
template <class Format>
Schedule schedule_for(gemm_shape shape, int sms)
{
    const int down = gemm_pieces(shape.m, TILE), across = gemm_pieces(shape.n, TILE);
    const int stages = gemm_pieces(shape.k, DEPTH), last = down * across % sms;
    Schedule best = {TILE, TILE, down, across, down * across, 1, nullptr};
    constexpr double STAGE_COST = 1.0 / Format::PER_WORD;
    double least = stages * STAGE_COST + SHARE_COST;
    for (int splits = 2; splits <= std::min(stages, MAX_SPLITS); splits++) {
        const int waves = gemm_pieces(last * splits, sms);
        const double cost = waves * (gemm_pieces(stages, splits) * STAGE_COST + SHARE_COST) +
                            JOIN_COST + PIECE_COST * last * splits;
        if (cost < least && last * splits * TILE * TILE <= partial_sum_room(shape)) {
            least = cost;
            best.whole_tiles = down * across - last;
            best.splits = splits;
        }
    }
    return best;
}

template <class Format, class Engine>
Plan<Format> plan_for(gemm_shape shape)
{
    constexpr size_t SHARED_BYTES = sizeof(typename Engine::Shared);
    const auto kernel = gemm_tensor_tiles<Format, Engine>;
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, SHARED_BYTES);
    const int sms = gpu_attribute(cudaDevAttrMultiProcessorCount);
    const Schedule schedule = schedule_for<Format>(shape, sms);
    return {kernel,
            SHARED_BYTES,
            unsigned(std::min(schedule.shares(), sms)),
            THREADS + Engine::FILLER_THREADS,
            can_start_early(kernel),
            Engine::TAKES_BOXES,
            schedule};
}

/* Returns the sizes of what is prepared, with no addresses yet. In the scratch, the panels come
 * first, then the aligned A, then the partial sums. */
template <class Format>
Prepared<Format> sizes_for(gemm_shape shape)
{
    const int stages = gemm_pieces(shape.k, DEPTH), across = gemm_pieces(shape.n, TILE);
    if (Format::SCALED)
        return {stages, across, gemm_pieces(shape.m, TILE), 0};
    return {stages, across, 0, shape.k % 4 ? uint64_t(shape.m) * gemm_pieces(shape.k, 4) : 0};
}

template <class Format>
void describe(be_call *call)
{
    gemm_decline_f64(call);
    const gemm_shape shape = gemm_shape_of(call);
    const Prepared<Format> sizes = sizes_for<Format>(shape);
    be_scratch(call, BE_DEVICE,
               sizeof(Stage<Format>) * sizes.all_stages() + sizeof(float4) * sizes.fours_of_a +
                   sizeof(float) * partial_sum_room(shape));
}

template <class Format>
void set_up(be_call *call)
{
    if (gpu_attribute(cudaDevAttrComputeCapabilityMajor) < 8)
        return be_decline(call, "it needs a GPU of compute capability 8.0 or later");
    using Wgmma = std::conditional_t<std::is_same_v<Format, Tf32>, WgmmaTf32, WgmmaFp16>;
    const bool has_wgmma = architecture_of(gemm_tensor_tiles<Format, Wgmma>) == 90;
    if (be_is(call, "instruction", "wgmma") && !has_wgmma)
        return be_decline(call, "wgmma needs a GPU of compute capability 9.0");
    const Plan<Format> plan = has_wgmma && !be_is(call, "instruction", "mma")
                                  ? plan_for<Format, Wgmma>(gemm_shape_of(call))
                                  : plan_for<Format, Mma<Format>>(gemm_shape_of(call));
    gemm_keep(call, &plan, sizeof plan);
}

template <class Format>
void run(be_call *call)
{
    const auto stream = static_cast<cudaStream_t>(call->stream);
    const auto &plan = *static_cast<const Plan<Format> *>(call->state);
    gemm_problem problem = gemm_problem_of(call);
    Prepared<Format> prepared = sizes_for<Format>(gemm_shape_of(call));
    prepared.panels = static_cast<Stage<Format> *>(call->device_scratch);
    prepared.aligned_a = reinterpret_cast<float4 *>(prepared.panels + prepared.all_stages());
    Schedule schedule = plan.schedule;
    schedule.partial_sums = reinterpret_cast<float *>(prepared.aligned_a + prepared.fours_of_a);

    gemm_split_operands<<<prepared.blocks(), PREPARE_THREADS, 0, stream>>>(problem, prepared);
    if (prepared.fours_of_a)
        problem.a = reinterpret_cast<float *>(prepared.aligned_a);
    Operands<Format> operands = {
        {}, prepared.panels + ptrdiff_t(prepared.panels_of_b) * prepared.stages, prepared.panels};
    if (plan.takes_boxes && !map_boxes_of_a(&operands.boxes_of_a, problem))
        return be_fail(call, "the driver could not make a tensor map of A");
    launch(plan.kernel, {plan.blocks, plan.threads, plan.shared_bytes, stream}, plan.starts_early,
           problem, schedule, operands);
    join_splits(problem, schedule, stream, plan.starts_early);
}

} // namespace

void gemm_tf32x3_describe(be_call *call)
{
    describe<Tf32>(call);
}

void gemm_tf32x3_setup(be_call *call)
{
    set_up<Tf32>(call);
}

void gemm_tf32x3(be_call *call)
{
    run<Tf32>(call);
}

void gemm_fp16x3_describe(be_call *call)
{
    describe<Fp16>(call);
}

void gemm_fp16x3_setup(be_call *call)
{
    set_up<Fp16>(call);
}

void gemm_fp16x3(be_call *call)
{
    run<Fp16>(call);
}
