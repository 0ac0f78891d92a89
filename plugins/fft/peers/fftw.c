/* FFTW as two variants of fft. FFTW is under the GPL, which therefore covers the built
 * fft-fftw.so. Nothing else in Breakeven is linked to it. */
#include "../fft.h"

#ifdef FFT_WITH_FFTW
#define IF_FFTW(present, absent) present

#include <fftw3.h>

/* FFTW has each function twice: fftw_NAME for doubles, and fftwf_NAME for floats. */
#define IN_PRECISION(shape, name, ...)                                                             \
    ((shape).is_f64 ? (void *)fftw_##name(__VA_ARGS__) : (void *)fftwf_##name(__VA_ARGS__))

/* Rounded up, so that what follows is aligned as the real buffers are. A plan relies on that. */
static size_t bytes_of(be_call *call, const char *name)
{
    enum { ALIGNMENT = 256 };
    const be_buffer *buffer = be_buffer_of(call, name);
    return (buffer->count * buffer->element_size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* The planner overwrites the arrays that it tries its plans on, so it gets two of its own. */
static void describe(be_call *call)
{
    be_scratch(call, BE_HOST, bytes_of(call, "signal") + bytes_of(call, "spectrum"));
}

/* FFTW remembers what it has measured, as "wisdom". Without that, each plan takes as long to make
 * as in a new program, and that is the one-time cost to report. */
static bool reset_planner(bool is_f64, int threads)
{
    if (is_f64 && fftw_init_threads()) {
        fftw_plan_with_nthreads(threads);
        fftw_forget_wisdom();
        return true;
    }
    if (!is_f64 && fftwf_init_threads()) {
        fftwf_plan_with_nthreads(threads);
        fftwf_forget_wisdom();
        return true;
    }
    return false;
}

static void set_up(be_call *call)
{
    const fft_shape s = fft_shape_of(call);
    if (!reset_planner(s.is_f64, (int)call->threads)) {
        be_fail(call, "FFTW could not start its threads");
        return;
    }
    const int sides[FFT_MAX_DIMENSIONS] = {s.side, s.side, s.side};
    const unsigned effort = be_is(call, "planner", "measure") ? FFTW_MEASURE : FFTW_ESTIMATE;
    void *const in = call->host_scratch, *const out = (char *)in + bytes_of(call, "signal");
    if (s.is_real)
        call->state = IN_PRECISION(s, plan_many_dft_r2c, s.dimensions, sides, s.batch, in, NULL, 1,
                                   s.points, out, NULL, 1, s.bins, effort);
    else
        call->state = IN_PRECISION(s, plan_many_dft, s.dimensions, sides, s.batch, in, NULL, 1,
                                   s.points, out, NULL, 1, s.bins, FFTW_FORWARD, effort);
    if (!call->state)
        be_fail(call, "FFTW has no plan for this problem");
}

static void run(be_call *call)
{
    const bool is_real = call->shape[FFT_IS_REAL], is_f64 = call->shape[FFT_IS_F64];
    void *const in = call->data[FFT_SIGNAL], *const out = call->data[FFT_SPECTRUM];
    if (is_real && is_f64)
        fftw_execute_dft_r2c(call->state, in, out);
    else if (is_real)
        fftwf_execute_dft_r2c(call->state, in, out);
    else if (is_f64)
        fftw_execute_dft(call->state, in, out);
    else
        fftwf_execute_dft(call->state, in, out);
}

static void tear_down(be_call *call)
{
    if (call->shape[FFT_IS_F64])
        fftw_destroy_plan(call->state);
    else
        fftwf_destroy_plan(call->state);
}

/* The version, and the instruction sets that it was built for. */
static const char *libraries(void)
{
    return fftw_version;
}
#else
#define IF_FFTW(present, absent) absent
#endif

static const be_param params[] = {
    {"planner", BE_CHOICE, BE_PER_VARIANT, "measure", "measure, estimate",
     "whether FFTW times its candidate plans, or guesses"},
};

#define VARIANT(variant_name, variant_backend, variant_help)                                       \
    {                                                                                              \
        .name = (variant_name), .backend = (variant_backend), .flags = BE_ON_REQUEST,              \
        .run = IF_FFTW(run, NULL), .help = (variant_help), .params = "planner",                    \
        .describe = IF_FFTW(describe, NULL), .setup = IF_FFTW(set_up, NULL),                       \
        .teardown = IF_FFTW(tear_down, NULL),                                                      \
        .unavailable = IF_FFTW(NULL, "built without FFTW (libfftw3-dev)")                          \
    }

static const be_variant variants[] = {
    VARIANT("fftw-serial", BE_SERIAL, "one plan for the whole batch, on one thread"),
    VARIANT("fftw", BE_OPENMP, "the same, on all threads"),
};

BE_PLUGIN(.name = "fft-fftw", .help = "Adds FFTW, which is under the GPL, to the fft workload",
          .extends = "fft", .supports = FFT_EVERY_PROBLEM, BE_PARAMS(params), BE_VARIANTS(variants),
          .libraries = IF_FFTW(libraries, NULL))
