/* The `cuda` variant. Its `setup` picks the kernel, the tile and the split of K that should finish
 * first on this GPU. Each call then launches that kernel, and a second one if K was split.
 *
 * To read this folder, start with the simple kernels in ladder.cu. Then schedule.cuh says which
 * block computes what, tile.cuh which thread does, and kernel.cuh has the main kernel. The kernels
 * for thin products and the planner can each be read on their own after that.
 *
 * In all these files, a "step" is one value of k: a column of A times a row of B. A "stage" is the
 * steps that a block copies into shared memory at once.
 */
#include "../variants.h"
#include "columns.cuh"
#include "join.cuh"
#include "kernel.cuh"
#include "plain.cuh"
#include "rows.cuh"
#include "shallow.cuh"
#include "vector.cuh"

namespace
{

/* The numbers in this file's costs were fitted to measured times; estimate.cuh explains each.
 * Here they are: launch; load_a, load_b; unaligned_a, unaligned_b, unaligned_c; exposed; memory. */
constexpr KernelCosts MAIN = {2830, 0.0215, 0.0244, 1.1, 2.38, 1.16, 0.0878, 0.724};
constexpr KernelCosts SHALLOW = {3030, 0.0892, 0.0815, 0.886, 1.33, 1.35, 0.691, 1.17};
constexpr KernelCosts FEW_ROWS = {1730, 0.217, 0.00397, 0.983, 6.13, 1.39, 0.431, 1.14};
constexpr KernelCosts FEW_COLUMNS = {2450, 0.0326, 0.0233, 1.44, 2.18, 1.28, 1.43, 1.31};

/* A kernel with one choice of its template arguments. */
struct Form {
    void (*offer)(Planner &, const Costs &);
    Costs costs;
};

/* The first seven are the choices of the `tile` parameter, in its order. Those with 256 threads
 * suit a long k. With 128 threads more blocks fit on an SM, and some multiply while others store.
 */
constexpr Form TILES[] = {
    /* A tile has: rows, columns; the same for a thread; teams, steps, stages, blocks on an SM.
     * Its costs are: the kernel's; product, store; start, stage. */
    {offer_tiles<Tile<128, 128, 8, 8, 1, 16, 2, 2>>, {MAIN, 0.00366, 0.183, 556, 65.3}},
    {offer_tiles<Tile<64, 128, 8, 8, 2, 8, 3, 2>>, {MAIN, 0.00312, 0.329, 279, 25.8}},
    {offer_tiles<Tile<64, 64, 8, 8, 4, 8, 2, 2>>, {MAIN, 0.00328, 0.353, 625, 78.8}},
    {offer_tiles<Tile<32, 64, 4, 8, 4, 8, 3, 2>>, {MAIN, 0.00351, 0.426, 737, 38.9}},
    {offer_tiles<Tile<32, 32, 4, 4, 4, 8, 3, 3>>, {MAIN, 0.00612, 0.539, 190, 25.8}},
    {offer_tiles<Tile<64, 32, 8, 4, 4, 8, 3, 2>>, {MAIN, 0.00434, 0.437, 801, 53.5}},
    {offer_tiles<Tile<128, 64, 8, 8, 1, 16, 2, 3>>, {MAIN, 0.00432, 0.0888, 1470, 95.6}},
    {offer_tiles<Tile<64, 128, 8, 8, 1, 8, 3, 4>>, {MAIN, 0.00411, 0.096, 610, 37.7}},
    {offer_tiles<Tile<64, 64, 8, 8, 2, 8, 2, 4>>, {MAIN, 0.00395, 0.16, 327, 82.2}},
    {offer_tiles<Tile<32, 128, 8, 4, 1, 8, 3, 5>>, {MAIN, 0.00408, 0.122, 167, 68.9}},
    {offer_tiles<Tile<128, 32, 8, 8, 2, 8, 2, 4>>, {MAIN, 0.00347, 0.256, 358, 305}},
    {offer_tiles<Tile<32, 64, 4, 4, 1, 16, 3, 5>>, {MAIN, 0.00526, 0.145, 407, 26.2}},
    {offer_tiles<Tile<64, 32, 4, 4, 1, 16, 3, 5>>, {MAIN, 0.00585, 0.135, 553, 55.2}},
};

constexpr Costs ROWS_COSTS = {FEW_ROWS, 0.00154, 0.224, 2350, 157};
constexpr Costs COLUMNS_COSTS = {FEW_COLUMNS, 0.00371, 0.286, 158, 89.6};

/* Each of these offers plans only for the shapes that it is meant for. */
constexpr Form OTHERS[] = {
    {offer_shallow<4>, {SHALLOW, 0.0055, 0.0763, 159, 40.4}},
    {offer_shallow<8>, {SHALLOW, 0.00472, 0.028, 520, 63.3}},
    {offer_few_rows<2>, ROWS_COSTS},
    {offer_few_rows<4>, ROWS_COSTS},
    {offer_few_rows<8>, ROWS_COSTS},
    {offer_few_rows<12>, ROWS_COSTS},
    {offer_few_rows<16>, ROWS_COSTS},
    /* A narrow tile has: rows, columns. */
    {offer_few_columns<NarrowTile<64, 4>>, COLUMNS_COSTS},
    {offer_few_columns<NarrowTile<64, 8>>, COLUMNS_COSTS},
    {offer_few_columns<NarrowTile<64, 12>>, COLUMNS_COSTS},
    {offer_few_columns<NarrowTile<64, 16>>, COLUMNS_COSTS},
    {offer_few_columns<NarrowTile<64, 20>>, COLUMNS_COSTS},
    {offer_few_columns<NarrowTile<64, 24>>, COLUMNS_COSTS},
    {offer_few_columns<NarrowTile<128, 8>>, COLUMNS_COSTS},
    {offer_few_columns<NarrowTile<128, 12>>, COLUMNS_COSTS},
    {offer_few_columns<NarrowTile<128, 16>>, COLUMNS_COSTS},
    {offer_few_columns<NarrowTile<128, 20>>, COLUMNS_COSTS},
};

/* `tile` is the parameter of that name, with 0 for `auto`. There is always a plan: the shallow
 * kernel takes any shape up to SHALLOW_K, and the main kernel with whole tiles takes any at all. */
Plan plan_for(gemm_shape shape, int64_t tile)
{
    constexpr int SHALLOW_K = 16; /* up to here the main kernel never gets going */
    Planner planner(shape);
    if (tile) {
        TILES[tile - 1].offer(planner, TILES[tile - 1].costs);
        return planner.best;
    }
    if (shape.k <= PLAIN_K && int64_t(shape.m) * shape.n <= PLAIN_ELEMENTS)
        return plan_plain(shape);
    if (shape.k > PLAIN_K && shape.n == 1)
        return plan_one_column(shape, planner.sms);
    if (shape.k > PLAIN_K && shape.m == 1)
        return plan_one_row(shape, planner.sms);

    for (const Form &form : OTHERS)
        form.offer(planner, form.costs);
    if (shape.k > SHALLOW_K)
        for (const Form &form : TILES)
            form.offer(planner, form.costs);
    return planner.best;
}

struct State {
    Plan plan;
    bool join_starts_early;
};

} // namespace

void gemm_cuda_describe(be_call *call)
{
    gemm_decline_f64(call);
    be_scratch(call, BE_DEVICE, sizeof(float) * partial_sum_room(gemm_shape_of(call)));
}

void gemm_cuda_setup(be_call *call)
{
    const State state = {plan_for(gemm_shape_of(call), be_int(call, "tile")),
                         can_start_early(gemm_join_splits<float>)};
    gemm_keep(call, &state, sizeof state);
}

void gemm_cuda(be_call *call)
{
    const auto stream = static_cast<cudaStream_t>(call->stream);
    const auto &[plan, join_starts_early] = *static_cast<const State *>(call->state);
    const gemm_problem problem = gemm_problem_of(call);
    Schedule schedule = plan.schedule;
    schedule.partial_sums = static_cast<float *>(call->device_scratch);

    plan.kernel<<<plan.grid(), plan.threads, plan.shared_bytes, stream>>>(problem, schedule);
    join_splits(problem, schedule, stream, join_starts_early);
}
