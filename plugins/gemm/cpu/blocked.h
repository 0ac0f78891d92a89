/* Cache blocking, and the division of C among threads. */
#ifndef GEMM_BLOCKED_H
#define GEMM_BLOCKED_H

#include "microkernel.h"

typedef struct gemm_blocking {
    const gemm_microkernel *kernel;
    int row_parts, col_parts; /* C is cut into this grid, a part for each thread */
    int row_unit, col_unit;   /* the cuts lie at multiples of these */
    int rows, cols,
        depth;          /* of the blocks that a part is worked in; a direct part has only depth */
    bool is_direct;     /* each part is done sooner with no packing */
    size_t part_floats; /* the scratch that each part needs */
} gemm_blocking;

gemm_blocking gemm_plan_blocks(const gemm_microkernel *kernel, gemm_shape shape, int threads,
                               uint64_t l2_bytes);

/* Parts share nothing that is written, so they need no barrier. */
void gemm_multiply_part(const gemm_problem *problem, const gemm_blocking *blocking, int part,
                        float *scratch);

#endif
