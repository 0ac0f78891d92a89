/* Judges x against the method as a textbook gives it.
 *
 * x passes if it equals the reference's to eight digits, or if it solves the system. But on some
 * matrices the method magnifies rounding errors, and two right programs may then give very
 * different x. So before x is called wrong, the reference runs twice more. These two runs are
 * called twins, and one of them adds a little noise to its sums.
 *
 * - If the twins stay together, rounding cannot explain the difference, and x is wrong.
 * - If they move apart, x is judged by the energy x.(A x / 2 - b), which each step lowers and which
 *   is least at the solution. Rounding only delays that fall. So x must be at least as good as
 *   the noisy twin was after three quarters of the steps.
 *
 * Noise may by chance miss the one direction that a matrix magnifies, so a few twins are tried. */
#include "cpu.h"

#include <math.h>

enum { TWINS = 2, VECTORS = 4, TRIES = 3 };

/* The first two are shares of the largest element of x. The noise is some tens of roundings. */
static const double TOLERANCE = 1e-8, PARTED = 1e-9, NOISE = 3e-15;

typedef struct textbook {
    cg_matrix a;
    double noise;
    double *x, *r, *p, *q;
    double r_r, solved_at;
} textbook;

void cg_check_describe(be_call *call)
{
    be_scratch(call, BE_HOST, sizeof(double) * TWINS * VECTORS * call->size);
}

static double dot(const double *left, const double *right, size_t count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += left[i] * right[i];
    return sum;
}

static textbook start(be_call *call, size_t twin, double noise)
{
    const size_t rows = call->size;
    const double *const b = be_data(call, "b");
    double *const x = (double *)call->host_scratch + twin * VECTORS * rows;
    const double b_b = dot(b, b, rows);
    const textbook self = {cg_matrix_of(call), noise,        x,   x + rows,
                           x + 2 * rows,       x + 3 * rows, b_b, cg_solved_at(b_b)};
    for (size_t i = 0; i < rows; i++) {
        self.x[i] = 0;
        self.r[i] = self.p[i] = b[i];
    }
    return self;
}

/* The noise in a sum, as a share of its terms' magnitudes. Like rounding, it grows as the root of
 * their number. Only its sign is random, so that it is never small by chance. */
static double noise_of(const textbook *self, size_t terms, uint64_t random)
{
    return (random & 1 ? self->noise : -self->noise) * sqrt((double)terms);
}

/* Returns false if the step shows that the matrix is not positive definite. */
static bool take_step(textbook *self, uint64_t seed)
{
    const cg_matrix a = self->a;
    if (self->r_r <= self->solved_at)
        return true;
#pragma omp parallel for if (a.rows >= CG_PARALLEL_ROWS)
    for (size_t row = 0; row < a.rows; row++) {
        double sum = 0, magnitude = 0;
        for (int32_t at = a.row_starts[row]; at < a.row_starts[row + 1]; at++) {
            const double term = a.values[at] * self->p[a.columns[at]];
            sum += term;
            magnitude += fabs(term);
        }
        const size_t terms = (size_t)(a.row_starts[row + 1] - a.row_starts[row]);
        self->q[row] = sum + magnitude * noise_of(self, terms, be_random(seed, row));
    }
    const double p_q = dot(self->p, self->q, a.rows) * (1 + noise_of(self, a.rows, seed));
    if (!(p_q > 0))
        return false;
    const double alpha = self->r_r / p_q;
    for (size_t i = 0; i < a.rows; i++) {
        self->x[i] += alpha * self->p[i];
        self->r[i] -= alpha * self->q[i];
    }
    const double r_r = dot(self->r, self->r, a.rows) * (1 + noise_of(self, a.rows, seed >> 1));
    const double beta = r_r / self->r_r;
    for (size_t i = 0; i < a.rows; i++)
        self->p[i] = self->r[i] + beta * self->p[i];
    self->r_r = r_r;
    return true;
}

void cg_reference(be_call *call)
{
    textbook plain = start(call, 0, 0);
    const uint64_t steps = (uint64_t)be_int(call, "iterations");
    for (uint64_t step = 0; step < steps; step++)
        if (!take_step(&plain, 0)) {
            be_fail(call, "the matrix is not positive definite, which conjugate gradients need");
            return;
        }
    memcpy(be_data(call, "x"), plain.x, call->size * sizeof(double));
}

/* The first place where the two differ by more than that share of the largest expected element, or
 * `count` if there is none. */
static size_t first_difference(const double *got, const double *expected, size_t count,
                               double share)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fabs(expected[i]) > largest ? fabs(expected[i]) : largest;
    size_t at = 0;
    while (at < count && fabs(got[at] - expected[at]) <= share * largest)
        at++;
    return at;
}

/* Whether A x equals b to ten digits, which is two short of where the method stops. */
static bool solves(const cg_matrix *a, const double *b, const double *x)
{
    double r_r = 0;
    for (size_t row = 0; row < a->rows; row++) {
        const double r = b[row] - cg_row_times(a, row, x);
        r_r += r * r;
    }
    return r_r <= 1e4 * cg_solved_at(dot(b, b, a->rows));
}

/* Whether the energy of x is at most that of y, within rounding. The difference is computed as
 * (x - y).(A (x + y) / 2 - b), since the energies themselves may agree in every digit. */
static bool is_as_good(const cg_matrix *a, const double *b, const double *x, const double *y)
{
    double excess = 0;
    for (size_t row = 0; row < a->rows; row++) {
        const double sum = cg_row_times(a, row, x) + cg_row_times(a, row, y);
        excess += (x[row] - y[row]) * (sum / 2 - b[row]);
    }
    return excess <= TOLERANCE * TOLERANCE * fabs(dot(b, y, a->rows));
}

/* Neither A x nor the energy notices an element whose row of A is tiny. But x never gets longer
 * than the solution, whose elements lie between -1 and 1. */
static bool is_short_enough(const double *x, size_t rows)
{
    return dot(x, x, rows) <= 2 * (double)rows;
}

typedef enum verdict { STAYED_TOGETHER, WORSE_THAN_TWIN, AS_GOOD_AS_TWIN } verdict;

static verdict judge_by_twins(be_call *call, const double *x, uint64_t seed)
{
    textbook plain = start(call, 0, 0), noisy = start(call, 1, NOISE);
    const uint64_t steps = (uint64_t)be_int(call, "iterations");
    bool parted = false, good = false;
    for (uint64_t step = 0; step < steps; step++) {
        take_step(&noisy, be_random(seed, step));
        if (!parted) {
            take_step(&plain, 0);
            parted = first_difference(noisy.x, plain.x, call->size, PARTED) < call->size;
        }
        if (step + 1 == steps * 3 / 4)
            good = is_as_good(&noisy.a, be_data(call, "b"), x, noisy.x);
    }
    if (!parted)
        return STAYED_TOGETHER;
    return good ? AS_GOOD_AS_TWIN : WORSE_THAN_TWIN;
}

void cg_check(be_call *call)
{
    const size_t rows = call->size;
    const double *const x = be_data(call, "x"), *const expected = be_expected(call, "x");
    const size_t bad = expected ? first_difference(x, expected, rows, TOLERANCE) : rows;
    const cg_matrix a = cg_matrix_of(call);
    if (bad == rows)
        return;
    const bool plausible = is_short_enough(x, rows);
    if (plausible && solves(&a, be_data(call, "b"), x))
        return;

    verdict found = STAYED_TOGETHER;
    for (uint64_t seed = 0; plausible && seed < TRIES && found == STAYED_TOGETHER; seed++)
        found = judge_by_twins(call, x, seed);
    if (found != AS_GOOD_AS_TWIN)
        be_wrong(call, "x[%zu] is %.12g, expected %.12g%s", bad, x[bad], expected[bad],
                 found == WORSE_THAN_TWIN ? "; this matrix magnifies rounding, but x is further "
                                            "from the solution than that can explain"
                                          : "");
}
