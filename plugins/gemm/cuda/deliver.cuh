/* Stores a block's sums. They go to C if the block had all of K. Otherwise they go to a tile of
 * partial sums, with no bias and no activation, and the kernel in join.cuh finishes them. */
#ifndef GEMM_DELIVER_CUH
#define GEMM_DELIVER_CUH

#include "epilogue.cuh"
#include "runs.cuh"
#include "schedule.cuh"

/* Stores one run. `row` and `col` count from the corner of the block's tile. */
template <class Run>
__device__ __forceinline__ void deliver(const gemm_problem &p, const Schedule &schedule,
                                        const Share &share, int row, int col, Run total)
{
    if (share.piece < 0)
        finish(p, share.corner.y + row, share.corner.x + col, total);
    else
        run_at<Run>(schedule.partial_sum_at(share.piece, row, col)) = total;
}

/* Does the same for a thread with many runs, one below another, and chooses their place only once.
 * With a `row` of 3 and `rows_apart` of 8, they go to rows 3, 11, 19 and so on of the tile. */
template <class Run>
struct Outlet {
    float *next;
    ptrdiff_t step;
    int rows_left, row_step;
    Run bias = {};
    gemm_activation activation = GEMM_NONE;

    __device__ Outlet(const gemm_problem &p, const Schedule &schedule, const Share &share, int row,
                      int col, int rows_apart)
        : row_step(rows_apart)
    {
        const int top = share.corner.y + row, left = share.corner.x + col;
        rows_left = left < p.n ? p.m - top : 0;
        if (share.piece >= 0) {
            next = schedule.partial_sum_at(share.piece, row, col);
            step = row_step * schedule.tile_cols;
            return;
        }
        next = p.c + ptrdiff_t(top) * p.n + left;
        step = ptrdiff_t(row_step) * p.n;
        activation = p.activation;
        if (p.bias && rows_left > 0)
            bias = __ldg(reinterpret_cast<const Run *>(p.bias + left));
    }

    /* The runs must have the bias in them already. Those past the edges of C are dropped. */
    template <int COUNT>
    __device__ __forceinline__ void store(Run (&runs)[COUNT])
    {
        activate_all(runs, activation);
#pragma unroll
        for (int i = 0; i < COUNT; i++, next += step)
            if (i * row_step < rows_left)
                run_at<Run>(next) = runs[i];
        rows_left -= COUNT * row_step;
    }
};

#endif
