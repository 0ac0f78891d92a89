/* A sparse matrix-vector product. It shows a matrix that is uploaded once and stays on the GPU, as
 * in an iterative solver, and buffers whose sizes and contents depend on each other. */
#include "spmv.h"

#include <inttypes.h>

static const be_param params[] = {
    {.name = "row_length",
     .kind = BE_INTEGER,
     .fallback = "16",
     .allowed = "1..4096",
     .help = "the mean number of entries in a row"},
};

static void describe(be_call *call)
{
    const uint64_t rows = call->size;
    const uint64_t row_length = (uint64_t)be_int(call, "row_length");
    if (rows > UINT32_MAX / row_length) {
        be_decline(call, "%" PRIu64 " rows of %" PRIu64 " entries overflow 32-bit indices", rows,
                   row_length);
        return;
    }
    const uint64_t entries = rows * row_length;

    be_input(call, "row_starts", BE_U32, rows + 1)->flags |= BE_RESIDENT;
    be_input(call, "columns", BE_U32, entries)->flags |= BE_RESIDENT;
    be_input(call, "values", BE_F32, entries)->flags |= BE_RESIDENT;
    be_input(call, "x", BE_F32, rows);
    be_output(call, "y", BE_F32, rows);
    be_work(call, (double)rows, 8.0 * (double)entries + 12.0 * (double)rows, 2.0 * (double)entries);
}

/* Shifting the boundaries between equal rows varies their lengths and keeps the total. A column
 * may repeat within a row, which changes nothing about the work. */
static void fill_matrix(be_call *call)
{
    const uint64_t rows = call->size;
    const uint64_t row_length = (uint64_t)be_int(call, "row_length");
    uint32_t *row_starts = be_data(call, "row_starts");
    uint32_t *columns = be_data(call, "columns");
    float *values = be_data(call, "values");
    uint64_t draw = 0;

    row_starts[0] = 0;
    for (uint64_t row = 1; row < rows; row++)
        row_starts[row] = (uint32_t)(row * row_length - be_random(call->seed, draw++) % row_length);
    row_starts[rows] = (uint32_t)(rows * row_length);

    for (uint64_t entry = 0; entry < rows * row_length; entry++) {
        columns[entry] = (uint32_t)(be_uniform(call->seed, draw++) * (double)rows);
        values[entry] = (float)(2 * be_uniform(call->seed, draw++) - 1);
    }
}

static float row_times(const matrix *a, uint32_t row, const float *x)
{
    float sum = 0;
    for (uint32_t entry = a->row_starts[row]; entry < a->row_starts[row + 1]; entry++)
        sum += a->values[entry] * x[a->columns[entry]];
    return sum;
}

static void serial(be_call *call)
{
    const matrix a = matrix_of(call);
    const float *x = be_data(call, "x");
    float *y = be_data(call, "y");
    for (uint32_t row = 0; row < a.rows; row++)
        y[row] = row_times(&a, row, x);
}

static void openmp(be_call *call)
{
    const matrix a = matrix_of(call);
    const float *x = be_data(call, "x");
    float *y = be_data(call, "y");
#pragma omp parallel for schedule(static)
    for (uint32_t row = 0; row < a.rows; row++)
        y[row] = row_times(&a, row, x);
}

static const be_variant variants[] = {
    {.name = "serial", .backend = BE_SERIAL, .run = serial, .help = "row by row"},
    {.name = "openmp", .backend = BE_OPENMP, .run = openmp, .help = "the threads share the rows"},
    {.name = "cuda", .backend = BE_CUDA, .run = BE_IF_CUDA(spmv_cuda), .help = "8 threads per row"},
};

/* With no `fill`, x is random; with no `check`, y is compared with the serial variant's. */
BE_PLUGIN(.name = "spmv", .help = "Example: sparse matrix times vector", .size_name = "rows",
          .sizes = "2^8..2^20 x4", .rate = BE_FLOPS_PER_S, BE_PARAMS(params), BE_VARIANTS(variants),
          .describe = describe, .fill_resident = fill_matrix)
