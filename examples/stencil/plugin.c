/* Heat flow in double precision. It shows input files that take the place of `sizes`. It also shows
 * how to call existing CUDA code (heat.cu) without changing it: see cuda.cu. */
#include "heat.h"
#include "stencil.h"

enum { FLOPS_PER_CELL = 7 };

static const be_param params[] = {
    {.name = "grid",
     .kind = BE_PATH,
     .flags = BE_SETS_SIZE,
     .help = "a text file: rows, columns, then the cells"},
    {.name = "steps",
     .kind = BE_INTEGER,
     .fallback = "20",
     .allowed = "1..100000",
     .help = "time steps in one call"},
};

static void describe(be_call *call)
{
    if (!grid_read(call, NULL))
        return;
    const uint64_t cells = call->shape[ROWS] * call->shape[COLUMNS];
    be_set_size(call, cells);
    be_in_out(call, "plate", BE_F64, cells);
    const double updates = (double)cells * (double)be_int(call, "steps");
    be_work(call, updates, 2 * sizeof(double) * updates, FLOPS_PER_CELL * updates);
}

static void fill(be_call *call)
{
    grid_read(call, be_data(call, "plate"));
}

static void cpu_describe(be_call *call)
{
    be_scratch(call, BE_HOST, call->size * sizeof(double));
}

static void advance_row(const double *restrict now, double *restrict next, int row, int columns)
{
    for (int i = row * columns + 1; i < (row + 1) * columns - 1; i++)
        next[i] = now[i] + HEAT_CONDUCTANCE * (now[i - 1] + now[i + 1] + now[i - columns] +
                                               now[i + columns] - 4 * now[i]);
}

/* Steps alternate between two arrays. Both start with the same values, so either can be read first.
 * The order is chosen so that the last step writes the plate. */
static void serial(be_call *call)
{
    const int rows = (int)call->shape[ROWS], columns = (int)call->shape[COLUMNS];
    double *const arrays[2] = {be_data(call, "plate"), call->host_scratch};
    memcpy(arrays[1], arrays[0], call->size * sizeof(double));

    for (int64_t left = be_int(call, "steps"); left > 0; left--)
        for (int row = 1; row < rows - 1; row++)
            advance_row(arrays[left % 2], arrays[1 - left % 2], row, columns);
}

static void openmp(be_call *call)
{
    const int rows = (int)call->shape[ROWS], columns = (int)call->shape[COLUMNS];
    const int64_t steps = be_int(call, "steps");
    double *const arrays[2] = {be_data(call, "plate"), call->host_scratch};
    memcpy(arrays[1], arrays[0], call->size * sizeof(double));

#pragma omp parallel
    for (int64_t left = steps; left > 0; left--) {
#pragma omp for schedule(static)
        for (int row = 1; row < rows - 1; row++)
            advance_row(arrays[left % 2], arrays[1 - left % 2], row, columns);
    }
}

static const be_variant variants[] = {
    {.name = "serial",
     .backend = BE_SERIAL,
     .run = serial,
     .help = "row by row",
     .describe = cpu_describe},
    {.name = "openmp",
     .backend = BE_OPENMP,
     .run = openmp,
     .help = "the threads share the rows",
     .describe = cpu_describe},
    {.name = "cuda",
     .backend = BE_CUDA,
     .run = BE_IF_CUDA(stencil_cuda),
     .help = "three existing kernels in each step, on the default stream",
     .describe = BE_IF_CUDA(stencil_cuda_describe)},
};

BE_PLUGIN(.name = "stencil", .help = "Example: heat flow on a grid read from a file",
          .size_name = "cells", .rate = BE_FLOPS_PER_S, BE_PARAMS(params), BE_VARIANTS(variants),
          .describe = describe, .fill = fill)
