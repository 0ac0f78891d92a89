/* The fft workload: forward Fourier transforms in 1 to 3 dimensions. Its fast variants are the
 * libraries in peers/. */
#include "hooks.h"

#include <float.h>
#include <math.h>

/* In one transform. FFTW takes the distance between two of them as an int. */
enum { MAX_POINTS = 1 << 30 };

static const be_param params[] = {
    {"dimensions", BE_INTEGER, 0, "1", "1..3", "a line, a square or a cube; the size is its side"},
    {"signal", BE_CHOICE, 0, "complex", "complex, real", "if real, half of the spectrum is kept"},
    {"precision", BE_CHOICE, 0, "f32", "f32, f64", "the type of each real number"},
    {"batch", BE_INTEGER, 0, "1", "1..16777216", "transforms in one call"},
};

static void describe(be_call *call)
{
    const int64_t dimensions = be_int(call, "dimensions");
    const double points = pow((double)call->size, (double)dimensions);
    if (points > MAX_POINTS) {
        be_decline(call, "one transform may have at most %d points", MAX_POINTS);
        return;
    }
    call->shape[FFT_DIMENSIONS] = (uint64_t)dimensions;
    call->shape[FFT_IS_REAL] = be_is(call, "signal", "real");
    call->shape[FFT_IS_F64] = be_is(call, "precision", "f64");
    call->shape[FFT_BATCH] = (uint64_t)be_int(call, "batch");

    const fft_shape s = fft_shape_of(call);
    const be_type real_type = s.is_f64 ? BE_F64 : BE_F32;
    const be_type complex_type = s.is_f64 ? BE_COMPLEX_F64 : BE_COMPLEX_F32;
    const be_buffer *signal = be_input(call, "signal", s.is_real ? real_type : complex_type,
                                       (uint64_t)s.batch * (uint64_t)s.points);
    be_buffer *spectrum =
        be_output(call, "spectrum", complex_type, (uint64_t)s.batch * (uint64_t)s.bins);
    /* A fast transform rounds a few times in each of its log2(points) stages. */
    spectrum->tolerance = (s.is_f64 ? DBL_EPSILON : (double)FLT_EPSILON) * (32 + 4 * log2(points));

    /* It is usual to count the flops of the radix-2 method, whichever method is used. */
    be_work(
        call, (double)signal->count,
        (double)(signal->count * signal->element_size + spectrum->count * spectrum->element_size),
        (s.is_real ? 2.5 : 5) * (double)signal->count * log2(points));
    fft_reference_describe(call);
}

static const be_variant variants[] = {
    {.name = "naive",
     .backend = BE_SERIAL,
     .flags = BE_ON_REQUEST,
     .run = fft_naive,
     .help = "the sum that defines the transform, in double precision",
     .describe = fft_naive_describe},
};

BE_PLUGIN(.name = "fft", .help = "Takes the Fourier transforms of a batch of signals",
          .size_name = "points", .sizes = "16..64Ki x4", .rate = BE_FLOPS_PER_S, BE_PARAMS(params),
          BE_VARIANTS(variants), .describe = describe, .reference = fft_reference)
