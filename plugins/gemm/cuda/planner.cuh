/* Chooses among the plans that the kernels offer for a shape, by estimating the time of each.
 *
 * It does not time them, since the choice could then differ from run to run, and with it the last
 * bits of the result. The constants were fitted to the times of a few thousand random shapes on an
 * H100 and an H200. On another GPU the estimates are wrong, but only their order matters.
 */
#ifndef GEMM_PLANNER_CUH
#define GEMM_PLANNER_CUH

#include "launch.cuh"
#include "plan.cuh"

#include <cmath>

/* What the forms of one kernel have in common. Times are in nanoseconds. */
struct KernelCosts {
    double launch;
    double load_a, load_b;      /* for an SM to bring in one element */
    double odd_a, odd_b, odd_c; /* how much dearer an element is in rows that are not aligned */
    double alone;  /* the share of a block's work that is added to each round of blocks */
    double memory; /* its time for a byte of GPU memory, relative to the usual one */
};

/* The costs of one form of a kernel, such as one size of tile. */
struct Costs {
    const KernelCosts &kernel;
    double product, store; /* for an SM to do one multiply-add, and to store one element */
    double start, stage;   /* the waits of a block: once, and in each stage */
};

class Planner
{
  public:
    const gemm_shape shape;
    const int sms = gpu_attribute(cudaDevAttrMultiProcessorCount);
    Plan best = {};

    explicit Planner(gemm_shape product) : shape(product)
    {
    }

    /* `depth` is the steps of K in a stage. A plan that this GPU cannot run is ignored. */
    void offer(const Plan &plan, int depth, const Costs &costs)
    {
        constexpr int MOST_SHARED_BYTES = 48 << 10; /* what a block may have on any GPU */
        const Schedule &s = plan.schedule;
        const int pieces = s.split_tiles() * s.splits;
        if (plan.shared_bytes > MOST_SHARED_BYTES ||
            double(pieces) * s.tile_rows * s.tile_cols > partial_sum_room(shape))
            return;
        int blocks_per_sm = 0;
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, plan.kernel, plan.threads,
                                                      plan.shared_bytes);
        /* A launch that fills the chip deals out neighbouring blocks to the same SM. With too few
         * whole tiles to go round, some SMs would get only those, and others only pieces. */
        const int slots = blocks_per_sm * sms;
        const bool lopsided = 0 < s.whole_tiles && s.whole_tiles < slots && s.shares() >= slots;
        constexpr int LONG_PIECE = 256; /* steps of K; shorter pieces must all run at once */
        if (lopsided || (pieces > slots && shape.k / s.splits < LONG_PIECE))
            return;
        const double time = estimate(s, depth, std::max(blocks_per_sm, 1), costs);
        if (time < least_time) {
            least_time = time;
            best = plan;
        }
    }

    /* Offers the plan with its tiles whole, and split to make about 1, 2, 3, 4 or 8 blocks an SM.
     */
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

    /* The busiest SM and the memory work at the same time, but do not overlap perfectly. So their
     * times are combined into a little more than the longer of the two. */
    double estimate(const Schedule &s, int depth, int blocks_per_sm, const Costs &costs) const
    {
        const double on_sm = time_on_sm(s, depth, blocks_per_sm, costs);
        const double in_memory = time_in_memory() * costs.kernel.memory;
        return costs.kernel.launch + std::cbrt(std::pow(on_sm, 3) + std::pow(in_memory, 3)) +
               time_to_join(s);
    }

    /* An SM does the work of all its blocks, but the blocks that it holds at once wait together. */
    double time_on_sm(const Schedule &s, int depth, int blocks_per_sm, const Costs &costs) const
    {
        constexpr double UNCACHED_WAIT = 2.58; /* relative to a wait for L2 */
        const KernelCosts &kernel = costs.kernel;
        const double whole = gemm_pieces(s.whole_tiles, sms);
        const double pieces = gemm_pieces(s.split_tiles() * s.splits, sms), blocks = whole + pieces;
        const int all_stages = gemm_pieces(shape.k, depth);
        const int in_piece =
            s.span ? gemm_pieces(s.span, depth) : gemm_pieces(all_stages, s.splits);
        const double stages = (whole * all_stages + pieces * in_piece) / blocks;

        const double area = s.tile_rows * s.tile_cols;
        const double step = area * costs.product +
                            s.tile_rows * kernel.load_a * (shape.k % 4 ? kernel.odd_a : 1) +
                            s.tile_cols * kernel.load_b * (shape.n % 4 ? kernel.odd_b : 1);
        const double work =
            stages * depth * step + area * costs.store * (shape.n % 4 ? kernel.odd_c : 1);
        const double wait = costs.start + stages * costs.stage * (is_cached() ? 1 : UNCACHED_WAIT);
        return blocks * work + std::ceil(blocks / blocks_per_sm) * (wait + kernel.alone * work);
    }

    double time_in_memory() const
    {
        constexpr double CACHED = 0.000672, UNCACHED = 0.00101; /* for one element */
        return elements() * (is_cached() ? CACHED : UNCACHED);
    }

    double time_to_join(const Schedule &s) const
    {
        constexpr double LAUNCH = 1830, PARTIAL_SUM = 0.00199;
        const double sums = double(s.split_tiles()) * s.splits * s.tile_rows * s.tile_cols;
        return s.split_tiles() ? LAUNCH + sums * PARTIAL_SUM * (shape.n % 4 ? 2 : 1) : 0;
    }

    double elements() const
    {
        return double(shape.m) * shape.n + (double(shape.m) + shape.n) * shape.k;
    }

    bool is_cached() const
    {
        constexpr double ELEMENTS_IN_L2 = 1e7;
        return elements() <= ELEMENTS_IN_L2;
    }
};

#endif
