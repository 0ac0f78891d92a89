/* The cg workload: its parameters, its buffers, its inputs and its variants. */
#include "cpu.h"
#include "laplacian.h"
#include "matrix_market.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

static const be_param params[] = {
    {"matrix", BE_PATH, BE_SETS_SIZE, "", NULL,
     "Matrix Market files, in place of the Laplacian and of `sizes`"},
    {"dimensions", BE_INTEGER, 0, "3", "2..3", "the dimensions of the Laplacian's grid"},
    {"iterations", BE_INTEGER, 0, "20", "1..1000000", "iterations in one call"},
    {"keep_matrix", BE_CHOICE, 0, "no", "no, yes",
     "whether the matrix stays on the GPU between calls; if not, each call uploads it once"},
};

static const be_variant variants[] = {
    {.name = "serial",
     .backend = BE_SERIAL,
     .run = cg_serial,
     .describe = cg_cpu_describe,
     .help = "three loops in each iteration, which compute the dot products too"},
    {.name = "openmp",
     .backend = BE_OPENMP,
     .run = cg_openmp,
     .describe = cg_cpu_describe,
     .help = "the same, and each thread keeps its own rows"},
};

static bool has_file(be_call *call)
{
    return be_text(call, "matrix")[0] != '\0';
}

/* Only the whole file tells how many entries the matrix has, and every input needs them again. So
 * the last file is kept. Returns NULL after a failure. */
static const cg_matrix *matrix_from_file(be_call *call)
{
    static cg_matrix kept;
    static char kept_path[PATH_MAX];
    const char *const path = be_text(call, "matrix");
    if (kept.rows > 0 && strcmp(path, kept_path) == 0)
        return &kept;
    cg_matrix_free(&kept);
    snprintf(kept_path, sizeof kept_path, "%s", path);

    FILE *const file = fopen(path, "re");
    if (!file) {
        be_fail(call, "%s", strerror(errno));
        return NULL;
    }
    const size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    cg_error error;
    const bool read = cg_read_matrix_market(file, memory, &kept, &error);
    fclose(file);
    if (!read)
        be_fail(call, "%s", error.text);
    return read ? &kept : NULL;
}

static void describe(be_call *call)
{
    size_t entries = SIZE_MAX;
    if (has_file(call)) {
        const cg_matrix *const a = matrix_from_file(call);
        if (!a)
            return;
        be_set_size(call, a->rows);
        entries = a->entries;
    } else if (call->size <= CG_MAX_ENTRIES) {
        entries = cg_laplacian_entries(call->size, (size_t)be_int(call, "dimensions"));
    }
    if (entries > CG_MAX_ENTRIES) {
        be_decline(call, "the matrix would be past the limit of %d entries", CG_MAX_ENTRIES);
        return;
    }
    const uint32_t kept = be_is(call, "keep_matrix", "yes") ? BE_RESIDENT : 0;
    be_input(call, "row_starts", BE_I32, call->size + 1)->flags |= kept;
    be_input(call, "columns", BE_I32, entries)->flags |= kept;
    be_input(call, "values", BE_F64, entries)->flags |= kept;
    be_input(call, "b", BE_F64, call->size);
    be_output(call, "x", BE_F64, call->size);
    cg_check_describe(call);

    /* A step reads the matrix once, and reads or writes a vector ten times. */
    const double steps = be_real(call, "iterations");
    const double all_entries = steps * (double)entries, all_rows = steps * (double)call->size;
    be_work(call, all_entries, 12 * all_entries + (4 + 10 * 8) * all_rows,
            2 * all_entries + 10 * all_rows);
}

static void fill_matrix(be_call *call)
{
    const cg_matrix a = cg_matrix_of(call);
    if (!has_file(call)) {
        cg_fill_laplacian(&a, (size_t)be_int(call, "dimensions"));
        return;
    }
    const cg_matrix *const from = matrix_from_file(call);
    if (!from)
        return;
    memcpy(a.row_starts, from->row_starts, (a.rows + 1) * sizeof *a.row_starts);
    memcpy(a.columns, from->columns, a.entries * sizeof *a.columns);
    memcpy(a.values, from->values, a.entries * sizeof *a.values);
}

/* b is A times a random vector, so there is a solution even if A is singular. */
static void fill(be_call *call)
{
    if (be_is(call, "keep_matrix", "no"))
        fill_matrix(call);
    const cg_matrix a = cg_matrix_of(call);
    double *const b = be_data(call, "b"), *const solution = call->host_scratch;
#pragma omp parallel if (a.rows >= CG_PARALLEL_ROWS)
    {
#pragma omp for
        for (size_t row = 0; row < a.rows; row++)
            solution[row] = 2 * be_uniform(call->seed, row) - 1;
#pragma omp for
        for (size_t row = 0; row < a.rows; row++)
            b[row] = cg_row_times(&a, row, solution);
    }
}

BE_PLUGIN(.name = "cg", .help = "Solves a sparse system by conjugate gradients, in FP64",
          .size_name = "rows", .sizes = "2^8..2^20 x4", .rate = BE_FLOPS_PER_S, BE_PARAMS(params),
          BE_VARIANTS(variants), .describe = describe, .fill_resident = fill_matrix, .fill = fill,
          .reference = cg_reference, .check = cg_check)
