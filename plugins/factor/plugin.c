/* The factor workload: Cholesky or LU factors of a batch of matrices. Its fast variants are the
 * libraries in peers/. */
#include "hooks.h"

/* These keep the count of bytes within 64 bits, and each argument of LAPACK within an int. */
#define ALLOWED_SIZES "1..65536 +1"
#define ALLOWED_BATCHES "1..16777216"

static const be_param params[] = {
    {"method", BE_CHOICE, 0, "cholesky", "cholesky, lu",
     "A = L L' for a positive definite A, or P A = L U with row swaps"},
    {"precision", BE_CHOICE, 0, "f64", "f64, f32", "the type of the elements"},
    {"batch", BE_INTEGER, 0, "1", ALLOWED_BATCHES, "matrices in one call"},
};

static void describe(be_call *call)
{
    const uint64_t n = call->size, batch = (uint64_t)be_int(call, "batch");
    const bool is_lu = be_is(call, "method", "lu"), is_f64 = be_is(call, "precision", "f64");
    call->shape[FACTOR_METHOD] = is_lu ? FACTOR_LU : FACTOR_CHOLESKY;
    call->shape[FACTOR_IS_F64] = is_f64;
    call->shape[FACTOR_BATCH] = batch;

    be_buffer *a = be_in_out(call, "a", is_f64 ? BE_F64 : BE_F32, batch * n * n);
    if (is_lu)
        be_output(call, "pivots", BE_I32, batch * n);
    else /* Only the lower triangle counts, and cuSOLVER may use the upper one as working space. */
        a->flags |= BE_PARTIAL | BE_NONFINITE;

    /* Cholesky reads and writes one triangle, so it has half the traffic and half the flops. */
    const double touched = (double)(batch * n * n) * (is_lu ? 1 : 0.5);
    be_work(call, (double)batch, 2 * touched * (double)a->element_size,
            2 * touched * (double)n / 3);
    factor_check_describe(call);
}

static const be_variant variants[] = {
    {.name = "naive",
     .backend = BE_SERIAL,
     .flags = BE_ON_REQUEST,
     .run = factor_naive,
     .help = "plain loops, as in a textbook"},
    {.name = "naive-batched",
     .backend = BE_OPENMP,
     .flags = BE_ON_REQUEST,
     .run = factor_naive_batched,
     .help = "the same, and each thread takes its own matrices; made for tiny matrices"},
};

BE_PLUGIN(.name = "factor", .help = "Factorises a batch of matrices, by Cholesky or LU",
          .size_name = "rows", .sizes = "16..2048", .rate = BE_FLOPS_PER_S, BE_PARAMS(params),
          BE_VARIANTS(variants), .describe = describe, .fill = factor_fill, .check = factor_check,
          .allowed_sizes = ALLOWED_SIZES)
