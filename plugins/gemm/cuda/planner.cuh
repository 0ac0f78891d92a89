/* Chooses among the plans that the kernels offer for a shape, by estimating the time of each.
 *
 * It does not time them, since the choice could then differ from run to run, and with it the last
 * bits of the result.
 */
#ifndef GEMM_PLANNER_CUH
#define GEMM_PLANNER_CUH

#include "estimate.cuh"
#include "launch.cuh"
#include "plan.cuh"

class Planner
{
  public:
    const gemm_shape shape;
    const int sms = gpu_attribute(cudaDevAttrMultiProcessorCount);
    Plan best = {};

    explicit Planner(gemm_shape product) : shape(product)
    {
    }

    /* Keeps the plan if it is the fastest so far. `depth` is the steps of K in a stage. A plan that
     * needs too much shared memory or scratch memory is ignored. */
    void offer(const Plan &plan, int depth, const Costs &costs)
    {
        constexpr int MOST_SHARED_BYTES = 48 << 10; /* what a block may have on any GPU */
        if (plan.shared_bytes > MOST_SHARED_BYTES ||
            plan.schedule.partial_sum_count() > partial_sum_room(shape))
            return;
        int blocks_per_sm = 0;
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, plan.kernel, plan.threads,
                                                      plan.shared_bytes);
        if (is_poor_split(plan.schedule, blocks_per_sm * sms))
            return;
        const double time =
            Estimate{shape, plan.schedule, costs, depth, sms, std::max(blocks_per_sm, 1)}.time();
        if (time < least_time) {
            least_time = time;
            best = plan;
        }
    }

    /* Offers the plan with its tiles whole, which is the 0 below, and with all of them split to
     * make about 1, 2, 3, 4 or 8 blocks for each SM. */
    void offer_even_splits(Plan plan, int depth, const Costs &costs)
    {
        const Schedule whole = plan.schedule;
        for (const int blocks_per_sm : {0, 1, 2, 3, 4, 8}) {
            const int splits = std::min(blocks_per_sm * sms / whole.whole_tiles, shape.k / depth);
            plan.schedule = evenly_split(whole, shape.k, std::max(splits, 1));
            offer(plan, depth, costs);
        }
    }

  private:
    double least_time = INFINITY;

    /* Two kinds of split are ruled out whatever their estimate. `slots` is how many blocks the GPU
     * holds at once. */
    bool is_poor_split(const Schedule &schedule, int slots) const
    {
        /* A launch that fills the chip deals out neighbouring blocks to the same SM. With too few
         * whole tiles to go round, some SMs would get only those, and others only pieces. */
        if (0 < schedule.whole_tiles && schedule.whole_tiles < slots && schedule.shares() >= slots)
            return true;
        /* Short pieces of K must all run at once. */
        constexpr int LONG_PIECE = 256; /* in steps */
        return schedule.split_tiles() * schedule.splits > slots &&
               shape.k / schedule.splits < LONG_PIECE;
    }
};

#endif
