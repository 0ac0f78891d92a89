#include "worker/verify/tolerance.h"

#include "worker/common/elements.h"

#include <math.h>

/* A sentinel stands for "none", as FLT_MAX does for a node that cannot be reached. Values from 1e30
 * up are taken for sentinels if all others are below 1e12: the rounding errors of so large a value
 * would exceed that, even in double, so it played no part in computing the others. */
static const double LEAST_SENTINEL = 0.99e30;
static const double MOST_BESIDE_SENTINELS = 1e12;

/* An error of this share is rarely caused by rounding, even in half precision. */
static const double GROSS = 0.01;

static double terms_of(const be_layout *layout)
{
    double terms = fmax(layout->work.flops, layout->work.elements);
    BE_EACH_REGION(region, layout)
        terms = fmax(terms, (double)region->buffer.count);
    return terms;
}

double be_worst_rounding(const be_buffer *buffer, const be_layout *layout)
{
    return be_types[buffer->type].epsilon * terms_of(layout);
}

/* Rounding errors grow like the root of the number of terms that go into an element. A 16-bit
 * float gets only a few roundings of its own on top: by that rule, any sum of a thousand bfloat16
 * terms would pass. */
static double default_share(const be_buffer *buffer, const be_layout *layout)
{
    enum { ROUNDINGS = 16, SPREAD = 4, STORES = 4 };
    const double terms = terms_of(layout) / fmax(1, (double)buffer->count);
    const be_type_row *const type = &be_types[buffer->type];
    return type->epsilon * (ROUNDINGS + SPREAD * sqrt(terms)) + STORES * type->stored_epsilon;
}

void be_tolerance_widen(be_tolerance *tolerance, be_output_data expected)
{
    double largest = tolerance->largest;
    double ordinary = tolerance->ordinary;
#pragma omp parallel for reduction(max : largest, ordinary) if (expected.count >= BE_PARALLEL_FROM)
    for (size_t i = 0; i < expected.count; i++) {
        const double magnitude = be_magnitude_at(expected.buffer, expected.data, i);
        if (magnitude > ordinary && magnitude < LEAST_SENTINEL)
            ordinary = magnitude;
        if (magnitude > largest && isfinite(magnitude) && !be_is_untouched(expected, i))
            largest = magnitude;
    }
    tolerance->largest = largest;
    tolerance->ordinary = ordinary;
}

be_tolerance be_tolerance_for(const be_job *job, be_output_data expected)
{
    const be_buffer *const buffer = expected.buffer;
    be_tolerance tolerance = {.share = job->request->tolerance,
                              .own = job->request->element_tolerance};
    if (!be_is_inexact(buffer))
        return (be_tolerance){0};
    /* The buffer's `tolerance` would undo a config's wish to see the small values. */
    if (tolerance.share <= 0 && tolerance.own <= 0)
        tolerance.share = buffer->tolerance;
    if (tolerance.own <= 0)
        tolerance.own = buffer->element_tolerance;
    tolerance.is_default = tolerance.share <= 0 && tolerance.own <= 0;
    if (tolerance.is_default)
        tolerance.share = default_share(buffer, &job->layout);
    be_tolerance_widen(&tolerance, expected);
    return tolerance;
}

static bool is_beside_sentinels(const be_tolerance *tolerance, double expected)
{
    return tolerance->largest >= LEAST_SENTINEL && fabs(expected) < LEAST_SENTINEL &&
           tolerance->ordinary > 0 && tolerance->ordinary < MOST_BESIDE_SENTINELS;
}

static double scale_for(const be_tolerance *tolerance, double expected)
{
    return is_beside_sentinels(tolerance, expected) ? tolerance->ordinary : tolerance->largest;
}

double be_error_allowed(const be_tolerance *tolerance, const be_buffer *buffer, double expected)
{
    if (!isfinite(expected))
        return 0;
    const double shared = tolerance->share * scale_for(tolerance, expected);
    if (tolerance->own > 0)
        return fmax(fmax(tolerance->own * fabs(expected), shared), be_types[buffer->type].least);
    /* `share` was defined for a scale that includes the sentinels, so a right plugin may need more
     * than that of the smaller scale. Only a gross error is surely a fault. */
    return is_beside_sentinels(tolerance, expected) ? fmax(shared, GROSS * tolerance->ordinary)
                                                    : shared;
}

double be_tolerance_needed(const be_tolerance *tolerance, double expected, double error)
{
    if (!isfinite(error))
        return error;
    return error / (tolerance->own > 0 ? fabs(expected) : scale_for(tolerance, expected));
}

be_unseen be_count_unseen(be_output_data got, be_output_data expected,
                          const be_tolerance *tolerance)
{
    enum { TIMES_THE_TOLERANCE = 16, ROUNDINGS = 16 };
    /* The empty bins of a right spectrum hold noise of about this size, which differs from one
     * variant to the next. Work that was left out gives exact zeros instead. */
    const double noise = ROUNDINGS * be_types[got.buffer->type].epsilon * tolerance->largest;
    const double far = fmax(GROSS, TIMES_THE_TOLERANCE * tolerance->share);
    size_t values = 0;
    size_t hidden = 0;
    size_t doubtful = 0;
#pragma omp parallel for reduction(+ : values, hidden, doubtful) if (got.count >= BE_PARALLEL_FROM)
    for (size_t i = 0; i < got.count; i++) {
        const double right = be_magnitude_at(got.buffer, expected.data, i);
        const double error = be_distance_at(got.buffer, got.data, expected.data, i);
        /* Poison is NaN or huge, so this also leaves out what a partial output leaves alone. */
        if (!isfinite(right) || right >= tolerance->largest || (right == 0 && error == 0))
            continue;
        values++;
        hidden += right != 0 && right <= be_error_allowed(tolerance, got.buffer, right);
        if (is_beside_sentinels(tolerance, right))
            doubtful += error > tolerance->share * tolerance->ordinary;
        else if (error > noise || be_magnitude_at(got.buffer, got.data, i) == 0)
            doubtful += error > far * right;
    }
    return (be_unseen){values, hidden, doubtful};
}
