/* Random matrices, with elements from -1 to 1. */
#include "hooks.h"

#include <math.h>

enum { PARALLEL_FROM = 1 << 16 };

static double random_element(uint64_t seed, int n, int row, int col)
{
    return 2 * be_uniform(seed, (uint64_t)col * (uint64_t)n + (uint64_t)row) - 1;
}

/* The eigenvalues of a random symmetric matrix of this kind lie within about 1.16 sqrt(n) of zero
 * (Wigner's semicircle law), so this makes it positive definite by a safe margin. The usual
 * diagonal of n is so large that the check would miss errors in the other elements. */
double factor_diagonal(int n)
{
    return 2 * sqrt(n) + 3;
}

static double positive_definite_element(uint64_t seed, int n, int row, int col)
{
    if (row == col)
        return factor_diagonal(n) + random_element(seed, n, row, col);
    return row > col ? random_element(seed, n, row, col) : random_element(seed, n, col, row);
}

void factor_fill(be_call *call)
{
    const factor_problem all = factor_problem_of(call);
    const int n = all.n;
#pragma omp parallel for collapse(2) if ((double)all.batch * n * n >= PARALLEL_FROM)
    for (int index = 0; index < all.batch; index++) {
        for (int col = 0; col < n; col++) {
            const factor_problem one = factor_one_of(&all, index);
            const uint64_t seed = be_random(call->seed, (uint64_t)index);
            for (int row = 0; row < n; row++)
                factor_set(&one, row, col,
                           all.method == FACTOR_LU ? random_element(seed, n, row, col)
                                                   : positive_definite_element(seed, n, row, col));
        }
    }
}
