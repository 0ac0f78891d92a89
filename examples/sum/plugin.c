/* A reduction: many floats in, one out. Each variant adds in its own order and so rounds in its
 * own way, so none of them can judge the others. A reference in double does that. */
#include <breakeven/plugin.h>

#include <float.h>

/* A sum in one float stops growing at 2^24, since a term below 1 is then rounded away. So floats
 * add up short runs of terms, which is quick, and a double adds up the runs. */
enum { RUN = 1024, LANES = 16 };

be_hook sum_cuda_describe;
be_hook sum_cuda;

static void describe(be_call *call)
{
    be_input(call, "x", BE_F32, call->size);
    /* The default grows with the number of terms, to allow for a plain loop. These do better. */
    be_output(call, "total", BE_F32, 1)->tolerance = 16 * FLT_EPSILON;
    be_work(call, (double)call->size, (double)(call->size * sizeof(float)), (double)call->size);
}

/* No term is negative, so the total is never near zero, and a relative error makes sense. */
static void fill(be_call *call)
{
    float *x = be_data(call, "x");
    for (size_t i = 0; i < call->size; i++)
        x[i] = (float)be_uniform(call->seed, i);
}

static void reference(be_call *call)
{
    const float *x = be_data(call, "x");
    double total = 0;
    for (size_t i = 0; i < call->size; i++)
        total += (double)x[i];
    *(float *)be_data(call, "total") = (float)total;
}

/* Separate lanes allow vectors, which the compiler may not use on one chain of additions. */
static double sum_run(const float *x, size_t left)
{
    const size_t count = left < RUN ? left : RUN;
    float lanes[LANES] = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] += x[i + lane];
    double total = 0;
    for (; i < count; i++)
        total += (double)x[i];
    for (size_t lane = 0; lane < LANES; lane++)
        total += (double)lanes[lane];
    return total;
}

static void serial(be_call *call)
{
    const float *x = be_data(call, "x");
    double total = 0;
    for (size_t i = 0; i < call->size; i += RUN)
        total += sum_run(x + i, call->size - i);
    *(float *)be_data(call, "total") = (float)total;
}

static void openmp(be_call *call)
{
    const float *x = be_data(call, "x");
    double total = 0;
#pragma omp parallel for reduction(+ : total)
    for (size_t i = 0; i < call->size; i += RUN)
        total += sum_run(x + i, call->size - i);
    *(float *)be_data(call, "total") = (float)total;
}

static const be_variant variants[] = {
    {.name = "serial", .backend = BE_SERIAL, .run = serial, .help = "16 lanes, in short runs"},
    {.name = "openmp", .backend = BE_OPENMP, .run = openmp, .help = "the threads share the runs"},
    {.name = "cuda",
     .backend = BE_CUDA,
     .run = BE_IF_CUDA(sum_cuda),
     .help = "a total for each block, then one block adds those",
     .describe = BE_IF_CUDA(sum_cuda_describe)},
};

BE_PLUGIN(.name = "sum", .help = "Example: the sum of an array of floats", .rate = BE_BYTES_PER_S,
          BE_VARIANTS(variants), .describe = describe, .fill = fill, .reference = reference)
