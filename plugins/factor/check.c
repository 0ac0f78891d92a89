/* Judges the factors by their residual, R = P A - L U, so that any stable choice of pivots passes.
 * For Cholesky, P does nothing and U is the transpose of L.
 *
 * Forming L U would take longer than the factorisation itself. So R is only multiplied by a few
 * random vectors, the probes, as in Freivalds's test: R x = P (A x) - L (U x) takes n^2 steps. The
 * elements of a probe have random signs and a size near 1, so element i of R x is typically as
 * large as the norm of row i of R. No element of a probe is near 0, so one wrong element of R
 * always shows. */
#include "hooks.h"

#include <float.h>
#include <math.h>
#include <omp.h>

enum { PROBES = 4, PARALLEL_FROM = 1 << 16 };

/* One row of a matrix, multiplied by each probe. */
typedef struct products {
    double with[PROBES];
} products;

/* Each has an element for every row. A thread has all four in its share of the scratch. */
typedef struct vectors {
    products *x, *ax, *ux, *lux;
} vectors;

static size_t scratch_bytes_of_thread(uint64_t n)
{
    return sizeof(vectors) / sizeof(products *) * n * sizeof(products);
}

void factor_check_describe(be_call *call)
{
    be_scratch(call, BE_HOST, call->threads * scratch_bytes_of_thread(call->size));
}

/* The largest norm that a row of R may have, as a share of the norm of a typical row of A. Rounding
 * errors grow as sqrt(n). In LU the elements grow too, by about sqrt(n) again. The check's own sums
 * are in double precision, so their rounding matters only for f64. */
static double tolerance(const factor_problem *p)
{
    const double root = sqrt(p->n);
    const double rounding = (p->is_f64 ? DBL_EPSILON : (double)FLT_EPSILON) + DBL_EPSILON * root;
    return rounding * (32 + (p->method == FACTOR_LU ? 2 * root * root : 4 * root));
}

/* A row of A has n elements from -1 to 1, whose mean square is a third. */
static double typical_row_norm(const factor_problem *p)
{
    const double diagonal = p->method == FACTOR_LU ? 1 : factor_diagonal(p->n);
    return sqrt(p->n / 3.0 + diagonal * diagonal);
}

static void add_multiple(products *sum, double multiple, const products *of)
{
    for (int probe = 0; probe < PROBES; probe++)
        sum->with[probe] += multiple * of->with[probe];
}

static void draw_probes(uint64_t seed, int n, products *x)
{
    for (int row = 0; row < n; row++) {
        for (int probe = 0; probe < PROBES; probe++) {
            const double random = be_uniform(seed, (uint64_t)row * PROBES + (uint64_t)probe) - 0.5;
            x[row].with[probe] = copysign(0.75, random) + random;
        }
    }
}

static void multiply_original(const factor_problem *p, const void *a, const vectors *v)
{
    for (ptrdiff_t col = 0; col < p->n; col++)
        for (ptrdiff_t row = 0; row < p->n; row++)
            add_multiple(&v->ax[row], factor_element(a, col * p->n + row, p->is_f64), &v->x[col]);
}

static void multiply_cholesky(const factor_problem *p, const vectors *v)
{
    for (int col = 0; col < p->n; col++) {
        products sum = {{0}};
        for (int row = col; row < p->n; row++)
            add_multiple(&sum, factor_get(p, row, col), &v->x[row]);
        for (int row = col; row < p->n; row++)
            add_multiple(&v->lux[row], factor_get(p, row, col), &sum);
    }
}

/* The diagonal belongs to U. That of L is all ones, and is not stored. */
static void multiply_lu(const factor_problem *p, const vectors *v)
{
    for (int col = 0; col < p->n; col++)
        for (int row = 0; row <= col; row++)
            add_multiple(&v->ux[row], factor_get(p, row, col), &v->x[col]);
    for (int col = 0; col < p->n; col++) {
        add_multiple(&v->lux[col], 1, &v->ux[col]);
        for (int row = col + 1; row < p->n; row++)
            add_multiple(&v->lux[row], factor_get(p, row, col), &v->ux[col]);
    }
}

static bool swap_rows(be_call *call, const factor_problem *p, int index, products *ax)
{
    for (int step = 0; step < p->n; step++) {
        const int32_t pivot = p->pivots[step];
        if (pivot <= step || pivot > p->n) {
            be_wrong(call,
                     "matrix %d: pivots[%d] is %d, but must be from %d to %d, counting from 1",
                     index, step, pivot, step + 1, p->n);
            return false;
        }
        const products displaced = ax[step];
        ax[step] = ax[pivot - 1];
        ax[pivot - 1] = displaced;
    }
    return true;
}

/* Negating a column of L leaves the residual as it is, but would spoil a log-determinant. */
static bool has_positive_diagonal(be_call *call, const factor_problem *p, int index)
{
    for (int row = 0; row < p->n; row++) {
        if (!(factor_get(p, row, row) > 0)) {
            be_wrong(call, "matrix %d: the diagonal of L must be positive, but is %g in row %d",
                     index, factor_get(p, row, row), row);
            return false;
        }
    }
    return true;
}

static bool has_small_residual(be_call *call, const factor_problem *p, int index, const vectors *v)
{
    const double scale = typical_row_norm(p), allowed = tolerance(p);
    for (int row = 0; row < p->n; row++) {
        double squares = 0;
        for (int probe = 0; probe < PROBES; probe++) {
            const double difference = v->ax[row].with[probe] - v->lux[row].with[probe];
            squares += difference * difference;
        }
        const double share = sqrt(squares / PROBES) / scale;
        if (!(share <= allowed)) {
            be_wrong(call, "matrix %d: row %d of %s is %.2g of a row of A, and %.2g is allowed",
                     index, row, p->method == FACTOR_LU ? "P A - L U" : "A - L L'", share, allowed);
            return false;
        }
    }
    return true;
}

static bool is_right(be_call *call, const factor_problem *all, const char *originals, int index)
{
    const factor_problem p = factor_one_of(all, index);
    const size_t bytes = scratch_bytes_of_thread(call->size), n = call->size;
    products *const mine =
        memset((char *)call->host_scratch + (size_t)omp_get_thread_num() * bytes, 0, bytes);
    const vectors v = {mine, mine + n, mine + 2 * n, mine + 3 * n};

    draw_probes(be_random(~call->seed, (uint64_t)index), p.n, v.x);
    multiply_original(&p, originals + (size_t)index * factor_matrix_bytes(&p), &v);
    if (p.method == FACTOR_LU) {
        multiply_lu(&p, &v);
        return swap_rows(call, &p, index, v.ax) && has_small_residual(call, &p, index, &v);
    }
    multiply_cholesky(&p, &v);
    return has_positive_diagonal(call, &p, index) && has_small_residual(call, &p, index, &v);
}

void factor_check(be_call *call)
{
    const factor_problem all = factor_problem_of(call);
    const char *const originals = be_original(call, "a");
    const bool in_parallel = all.batch > 1 && (double)all.batch * all.n * all.n >= PARALLEL_FROM;
    bool right = true; /* Each thread stops at its first wrong matrix. */
#pragma omp parallel for schedule(static) firstprivate(right) if (in_parallel)
    for (int index = 0; index < all.batch; index++)
        right = right && is_right(call, &all, originals, index);
}
