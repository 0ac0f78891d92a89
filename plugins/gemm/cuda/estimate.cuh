/* Estimates how long a plan would take, in nanoseconds, so that the planner can compare plans.
 *
 * The constants, here and in cuda.cu, were fitted to the times of a few thousand random shapes on
 * an H100 and an H200. On another GPU the estimates are wrong, but only their order matters.
 */
#ifndef GEMM_ESTIMATE_CUH
#define GEMM_ESTIMATE_CUH

#include "schedule.cuh"

#include <cmath>

/* The costs that all the forms of one kernel have in common. */
struct KernelCosts {
    double launch;
    double load_a, load_b; /* for an SM to bring in one element */
    /* How many times dearer an element is if the rows of its matrix do not start on 16 bytes. */
    double unaligned_a, unaligned_b, unaligned_c;
    double exposed; /* how much of one block's work is added to the waits of each round of blocks */
    double memory;  /* its time for a byte of GPU memory, relative to the usual one */
};

/* The costs of one form of a kernel, such as one size of tile. */
struct Costs {
    const KernelCosts &kernel;
    double product, store; /* for an SM to do one multiply-add, and to store one element */
    double start, stage;   /* the waits of a block: once, and in each stage */
};

struct Estimate {
    gemm_shape shape;
    const Schedule &schedule;
    const Costs &costs;
    int depth; /* the steps of K in a stage */
    int sms, blocks_per_sm;

    /* The busiest SM and the memory work at the same time, but do not overlap perfectly. So their
     * times are combined into a little more than the longer of the two: 10 and 5 give 10.4, and 10
     * and 10 give 12.6. */
    double time() const
    {
        const double together =
            std::cbrt(std::pow(time_on_sm(), 3) + std::pow(time_in_memory(), 3));
        return costs.kernel.launch + together + time_to_join();
    }

  private:
    /* An SM does the work of all its blocks, but the blocks that it holds at once wait together. If
     * it gets 5 blocks and holds 2, that is 5 times a block's work, and 3 rounds of waits. */
    double time_on_sm() const
    {
        constexpr double UNCACHED_WAIT = 2.58; /* relative to a wait for L2 */
        const KernelCosts &kernel = costs.kernel;
        const double whole = gemm_pieces(schedule.whole_tiles, sms);
        const double pieces = gemm_pieces(schedule.split_tiles() * schedule.splits, sms);
        const double blocks = whole + pieces, rounds = std::ceil(blocks / blocks_per_sm);

        /* The stages of the average block on that SM. */
        const int in_whole = gemm_pieces(shape.k, depth);
        const int in_piece = schedule.span ? gemm_pieces(schedule.span, depth)
                                           : gemm_pieces(in_whole, schedule.splits);
        const double stages = (whole * in_whole + pieces * in_piece) / blocks;

        const double area = schedule.tile_rows * schedule.tile_cols;
        const double step =
            area * costs.product +
            schedule.tile_rows * kernel.load_a * (shape.k % 4 ? kernel.unaligned_a : 1) +
            schedule.tile_cols * kernel.load_b * (shape.n % 4 ? kernel.unaligned_b : 1);
        const double work =
            stages * depth * step + area * costs.store * (shape.n % 4 ? kernel.unaligned_c : 1);
        const double wait = costs.start + stages * costs.stage * (is_cached() ? 1 : UNCACHED_WAIT);
        return blocks * work + rounds * (wait + kernel.exposed * work);
    }

    double time_in_memory() const
    {
        constexpr double CACHED = 0.000672, UNCACHED = 0.00101; /* for one element */
        return elements() * (is_cached() ? CACHED : UNCACHED) * costs.kernel.memory;
    }

    double time_to_join() const
    {
        constexpr double LAUNCH = 1830, PARTIAL_SUM = 0.00199;
        if (schedule.split_tiles() == 0)
            return 0;
        return LAUNCH + double(schedule.partial_sum_count()) * PARTIAL_SUM * (shape.n % 4 ? 2 : 1);
    }

    /* Of A, B and C together. */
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
