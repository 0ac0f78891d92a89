/* The kernel for a small k, where writing C takes most of the time. A block copies all that its
 * tile needs of A and B at once. Its threads then go down the tile with no more barriers, and store
 * straight from their registers, so that the stores of one warp overlap the sums of another. */
#ifndef GEMM_SHALLOW_CUH
#define GEMM_SHALLOW_CUH

#include "copies.cuh"
#include "epilogue.cuh"
#include "planner.cuh"

constexpr int SHALLOW_THREADS = 128;

/* Starts copying a rectangle in runs of FLOATS, with neighbouring threads side by side. Nothing is
 * copied from past the edges of A or B. The junk that lies there in shared memory reaches only sums
 * that are not stored.
 *
 * The threads along a row are a power of two, so that shifts can stand for divisions, which are
 * slow. A row of 6 runs gets 8 threads, 2 of them idle, and so 16 rows are copied in a turn. */
template <int FLOATS, bool REUSED = false>
__device__ __forceinline__ void copy_rectangle(const float *to, int to_pitch, const float *from,
                                               int from_pitch, int rows, int cols)
{
    const int runs = min(int(unsigned(cols) / FLOATS), SHALLOW_THREADS);
    const int lane_bits = 32 - __clz(runs - 1);
    const int row = threadIdx.x >> lane_bits, row_step = SHALLOW_THREADS >> lane_bits;
    const int turns = (rows - row + row_step - 1) >> log2_of(row_step);
    const auto first = uint32_t(__cvta_generic_to_shared(to));
    const uint32_t to_step = sizeof(float) * row_step * to_pitch;
    const ptrdiff_t from_step = ptrdiff_t(row_step) * from_pitch;
#pragma unroll 1
    for (int col = (threadIdx.x - (row << lane_bits)) * FLOATS; col < cols;
         col += FLOATS << lane_bits) {
        uint32_t target = first + sizeof(float) * (row * to_pitch + col);
        const float *source = from + ptrdiff_t(row) * from_pitch + col;
#pragma unroll 4
        for (int turn = 0; turn < turns; turn++) {
            start_copy<FLOATS, REUSED>(target, source);
            target += to_step;
            source += from_step;
        }
    }
}

/* Adds the products of a thread's rows of A and its four columns of B, over all of K. */
template <int ROWS, bool ALIGNED>
__device__ __forceinline__ void add_all_steps(float4 (&sums)[ROWS], float *a, int a_pitch,
                                              const float *b, int b_pitch, Columns<ALIGNED> columns,
                                              int steps)
{
#pragma unroll 1
    for (; steps >= 4; steps -= 4, a += 4, b += 4 * b_pitch) {
        float4 b_rows[4];
#pragma unroll
        for (int step = 0; step < 4; step++)
            b_rows[step] = columns.read(b + step * b_pitch);
#pragma unroll
        for (int i = 0; i < ROWS; i++)
            add_four_steps(sums[i], four_at(a + i * a_pitch), b_rows);
    }
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
        const float4 b_row = columns.read(b + step * b_pitch);
#pragma unroll
        for (int i = 0; i < ROWS; i++)
            add_product(sums[i], a[i * a_pitch + step], b_row);
    }
}

/* The length of a row of A in shared memory. It is k rounded up to an odd number of float4s, which
 * puts neighbouring rows on different banks. Every k from 5 to 12 gives 12, and 13 gives 20. */
__host__ __device__ inline int shallow_pitch(int k)
{
    return (k + 3) / 4 * 4 | 4;
}

/* In each pass down the tile, a thread sums four columns of ROWS rows. With a tile of 128 columns,
 * the threads stand 32 across and 4 down, and the first has rows 0, 4, 8 and so on. ALIGNED says
 * that n is a multiple of four. */
template <int ROWS, bool ALIGNED>
__global__ void __launch_bounds__(SHALLOW_THREADS, ROWS > 4 ? 5 : 8)
    gemm_shallow(const gemm_problem p, const Schedule schedule)
{
    const int top = blockIdx.x / schedule.across * schedule.tile_rows;
    const int left = blockIdx.x % schedule.across * schedule.tile_cols;
    const int rows = min(schedule.tile_rows, p.m - top), cols = min(schedule.tile_cols, p.n - left);
    const int pitch = shallow_pitch(p.k);
    float *const a = &dynamic_shared->x, *const b = a + schedule.tile_rows * pitch;
    if (p.k % 4)
        copy_rectangle<1>(a, pitch, p.a + ptrdiff_t(top) * p.k, p.k, rows, p.k);
    else
        copy_rectangle<4>(a, pitch, p.a + ptrdiff_t(top) * p.k, p.k, rows, p.k);
    copy_rectangle<ALIGNED ? 4 : 1, true>(b, schedule.tile_cols, p.b + left, p.n, p.k, cols);
    end_copy_group();

    const int across = schedule.tile_cols / 4, down = SHALLOW_THREADS >> log2_of(across);
    const int y = threadIdx.x >> log2_of(across);
    const int col = (threadIdx.x & (across - 1)) * (ALIGNED ? 4 : 1);
    const Columns<ALIGNED> columns = {across, cols - col};
    const float4 bias =
        p.bias && col < cols ? columns.read_within_edge(p.bias + left + col) : float4{};
    await_copies<0>();
    if (col >= cols)
        return;

    float *to = p.c + ptrdiff_t(top + y) * p.n + left + col;
    const ptrdiff_t to_step = ptrdiff_t(down) * p.n;
#pragma unroll 1
    for (int row = y; row < rows; row += ROWS * down) {
        float4 sums[ROWS];
        for (float4 &sum : sums)
            sum = bias;
        add_all_steps(sums, a + row * pitch, down * pitch, b + col, schedule.tile_cols, columns,
                      p.k);
        activate_all(sums, p.activation);
#pragma unroll
        for (int i = 0; i < ROWS; i++, to += to_step)
            if (row + i * down < rows)
                columns.write_within_edge(to, sums[i]);
    }
}

/* More passes use the copy of B more often, but make fewer blocks. */
template <int ROWS>
void offer_shallow(Planner &planner, const Costs &costs)
{
    constexpr int PASS = 4 * ROWS * SHALLOW_THREADS; /* elements of C */
    constexpr int DEEPEST = 128, WIDEST = 128, MOST_PASSES = 2;
    const gemm_shape shape = planner.shape;
    if (shape.k > DEEPEST)
        return;
    Kernel *const kernel = shape.n % 4 ? gemm_shallow<ROWS, false> : gemm_shallow<ROWS, true>;
    /* If C has so few rows that half a pass covers them, the tile may be twice as wide. */
    const int widest = shape.m <= PASS / (2 * WIDEST) ? 2 * WIDEST : WIDEST;
    const int cols = power_of_two_for(shape.n, 4, widest);
    for (int passes = 1; passes <= MOST_PASSES; passes++) {
        const int rows = passes * PASS / cols;
        const int floats = rows * shallow_pitch(shape.k) + shape.k * cols;
        planner.offer({kernel, whole_tiles_of(shape, rows, cols), SHALLOW_THREADS,
                       floats * int(sizeof(float))},
                      shape.k, costs);
    }
}

#endif
