/* Plain loops, as in a textbook. Each step finishes one column, and subtracts a multiple of it from
 * each column to its right. */
#include "hooks.h"

#include <math.h>

static void divide_below_diagonal(const factor_problem *p, int col)
{
    for (int row = col + 1; row < p->n; row++)
        factor_set(p, row, col, factor_get(p, row, col) / factor_get(p, col, col));
}

/* From `first_row` down, subtracts a multiple of the column `step` from the column `col`. */
static void subtract(const factor_problem *p, int step, double multiple, int col, int first_row)
{
    for (int row = first_row; row < p->n; row++)
        factor_set(p, row, col, factor_get(p, row, col) - multiple * factor_get(p, row, step));
}

static void cholesky(const factor_problem *p)
{
    for (int step = 0; step < p->n; step++) {
        factor_set(p, step, step, sqrt(factor_get(p, step, step)));
        divide_below_diagonal(p, step);
        for (int col = step + 1; col < p->n; col++)
            subtract(p, step, factor_get(p, col, step), col, col);
    }
}

static void lu(const factor_problem *p)
{
    for (int step = 0; step < p->n; step++) {
        int pivot = step;
        for (int row = step + 1; row < p->n; row++)
            if (fabs(factor_get(p, row, step)) > fabs(factor_get(p, pivot, step)))
                pivot = row;
        p->pivots[step] = pivot + 1;
        for (int col = 0; col < p->n; col++) {
            const double displaced = factor_get(p, step, col);
            factor_set(p, step, col, factor_get(p, pivot, col));
            factor_set(p, pivot, col, displaced);
        }
        divide_below_diagonal(p, step);
        for (int col = step + 1; col < p->n; col++)
            subtract(p, step, factor_get(p, step, col), col, step + 1);
    }
}

static void factorise(const factor_problem *all, int index)
{
    const factor_problem one = factor_one_of(all, index);
    if (one.method == FACTOR_LU)
        lu(&one);
    else
        cholesky(&one);
}

void factor_naive(be_call *call)
{
    const factor_problem all = factor_problem_of(call);
    for (int index = 0; index < all.batch; index++)
        factorise(&all, index);
}

/* For tiny matrices this is faster than LAPACK, since each call of that has a fixed cost. */
void factor_naive_batched(be_call *call)
{
    const factor_problem all = factor_problem_of(call);
#pragma omp parallel for schedule(static)
    for (int index = 0; index < all.batch; index++)
        factorise(&all, index);
}
