/* A BLAS has no bias or activation, so the peers that call one apply ours afterwards. */
#ifndef GEMM_SECOND_PASS_H
#define GEMM_SECOND_PASS_H

#include "../cpu/epilogue.h"

#include <omp.h>

static inline void gemm_second_pass(const gemm_problem *p)
{
    enum { PARALLEL_FROM = 1 << 14 };
    if (!gemm_has_epilogue(p))
        return;
    if (omp_get_max_threads() == 1 || (int64_t)p->m * p->n < PARALLEL_FROM) {
        for (int row = 0; row < p->m; row++)
            gemm_finish_row(p, row, 0, p->n);
        return;
    }
#pragma omp parallel for schedule(static)
    for (int row = 0; row < p->m; row++)
        gemm_finish_row(p, row, 0, p->n);
}

#endif
