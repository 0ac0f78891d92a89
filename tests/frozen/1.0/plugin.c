/* A workload that uses every field, flag and service of release 1.0. */
#include "frozen.h"

#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static const be_param params[] = {
    {.name = "scale",
     .kind = BE_REAL,
     .fallback = "1.5",
     .allowed = "0..4",
     .help = "multiplies x"},
    {.name = "sign", .kind = BE_CHOICE, .fallback = "plus", .allowed = "plus, minus"},
    {.name = "offset",
     .kind = BE_PATH,
     .fallback = "",
     .help = "a file that holds a number to add"},
    {.name = "count", .kind = BE_PATH, .flags = BE_SETS_SIZE, .fallback = ""},
    {.name = "chunk",
     .kind = BE_INTEGER,
     .flags = BE_PER_VARIANT,
     .fallback = "1Ki",
     .allowed = "32..4096 +32"},
    {.name = "tag", .kind = BE_INTEGER, .flags = BE_PER_VARIANT, .fallback = "0"},
    {.name = "fault",
     .kind = BE_CHOICE,
     .flags = BE_PER_VARIANT,
     .fallback = "decline",
     .allowed = "decline, miscount, drift, fail, crash, hang"},
};

static uint64_t number_in(be_call *call, const char *path)
{
    uint64_t number = 0;
    FILE *file = fopen(path, "r");
    EXPECT(file && fscanf(file, "%" SCNu64, &number) == 1); /* NOLINT(cert-err34-c) */
    if (file)
        fclose(file);
    return number;
}

static void describe(be_call *call)
{
    EXPECT(call->struct_size >= sizeof *call && call->services->struct_size >= sizeof(be_services));
    EXPECT(be_int(call, "sign") == be_is(call, "sign", "minus"));
    EXPECT(be_random(0, 0) == UINT64_C(0xe220a8397b1dcdaf));
    if (be_text(call, "count")[0])
        be_set_size(call, number_in(call, be_text(call, "count")));
    if (be_text(call, "offset")[0])
        call->shape[OFFSET] = number_in(call, be_text(call, "offset"));
    call->shape[SIZE_AGAIN] = call->size;

    be_input(call, "x", BE_F32, call->size);
    be_input(call, "bias", BE_F32, 1)->flags |= BE_RESIDENT;
    be_output(call, "y", BE_F32, call->size)->tolerance = 1e-3;
    be_in_out(call, "counter", BE_U32, 1);
    be_buffer *records = be_output(call, "records", BE_OPAQUE, MOST_RECORDS);
    be_output(call, "length", BE_U64, 1);
    records->element_size = RECORD_BYTES;
    records->length_from = "length";
    be_output(call, "limits", BE_F64, 2)->flags |= BE_PARTIAL | BE_EXACT | BE_NONFINITE;
    EXPECT(be_output(call, "u8", BE_U8, 0)->element_size == 1);
    EXPECT(be_output(call, "i8", BE_I8, 0)->element_size == 1);
    EXPECT(be_output(call, "u16", BE_U16, 0)->element_size == 2);
    EXPECT(be_output(call, "i16", BE_I16, 0)->element_size == 2);
    EXPECT(be_output(call, "i32", BE_I32, 0)->element_size == 4);
    EXPECT(be_output(call, "i64", BE_I64, 0)->element_size == 8);

    be_work(call, (double)call->size, 8 * (double)call->size, 2 * (double)call->size);
    be_scratch(call, BE_HOST, SCRATCH_BYTES);
}

static void fill_resident(be_call *call)
{
    *(float *)call->data[BIAS] = (float)call->shape[OFFSET] + 1;
}

static void fill(be_call *call)
{
    float *x = be_data(call, "x");
    for (uint64_t i = 0; i < call->size; i++)
        x[i] = (float)be_uniform(call->seed, i);
    *(uint32_t *)be_data(call, "counter") = (uint32_t)be_random(call->seed, call->size);
}

void write_small_outputs(be_call *call)
{
    const uint64_t length = ++*(uint32_t *)call->data[COUNTER] % MOST_RECORDS;
    *(uint64_t *)call->data[LENGTH] = length;
    memset(call->data[RECORDS], (int)length, length * RECORD_BYTES);
    *(double *)call->data[LIMITS] = HUGE_VAL;
}

static void compute(be_call *call, float factor, uint64_t begin, uint64_t end)
{
    const float *x = call->data[X], bias = *(const float *)call->data[BIAS];
    float *y = call->data[Y];
    for (uint64_t i = begin; i < end && i < call->size; i++)
        y[i] = factor * x[i] + bias;
}

static void reference(be_call *call)
{
    EXPECT(is_aligned(call->host_scratch));
    compute(call, factor_of(call), 0, call->size);
    write_small_outputs(call);
}

static void check(be_call *call)
{
    const uint32_t *before = be_original(call, "counter"), *after = be_data(call, "counter");
    const uint64_t *length = be_expected(call, "length");
    EXPECT(length && *length == (*before + 1) % MOST_RECORDS);
    if (*after != *before + 1)
        be_wrong(call, "the counter rose by %" PRIu32, *after - *before);
    else if (be_compare(call, "y") && be_compare(call, "records"))
        be_compare(call, "limits");
}

static void serial_describe(be_call *call)
{
    const be_buffer *y = be_buffer_of(call, "y");
    EXPECT(y->struct_size >= sizeof *y && strcmp(y->name, "y") == 0 && y->type == BE_F32);
    EXPECT(y->flags == BE_OUT && y->count == call->size && y->element_size == sizeof(float));
    be_scratch(call, BE_HOST, SCRATCH_BYTES);
}

static void serial_setup(be_call *call)
{
    EXPECT(*(const float *)be_data(call, "bias") == (float)call->shape[OFFSET] + 1);
    call->state = call->data[BIAS];
    be_remark(call, "set up for %" PRIu64, call->size);
}

static void serial(be_call *call)
{
    EXPECT(call->state == call->data[BIAS] && call->shape[SIZE_AGAIN] == call->size);
    EXPECT(call->threads == 1 && omp_get_max_threads() == 1);
    EXPECT(is_aligned(call->data[X]) && is_aligned(call->data[LIMITS]) &&
           is_aligned(call->host_scratch));
    memset(call->host_scratch, 1, SCRATCH_BYTES);
    const uint64_t span = be_span_begin(call, "compute", NULL);
    compute(call, factor_of(call), 0, call->size);
    be_span_end(call, span);
    write_small_outputs(call);
}

static void serial_teardown(be_call *call)
{
    if (call->state && call->size == 1)
        puts("torn down");
}

static void openmp(be_call *call)
{
    EXPECT(call->threads == (uint64_t)omp_get_max_threads());
    const uint64_t chunk = (uint64_t)be_int(call, "chunk");
    const float factor = factor_of(call);
#pragma omp parallel for
    for (uint64_t i = 0; i < call->size; i += chunk)
        compute(call, factor, i, i + chunk);
    write_small_outputs(call);
}

static void tagged_describe(be_call *call)
{
    be_decline(call, "tag %" PRId64, be_int(call, "tag"));
}

static void faulty_setup(be_call *call)
{
    if (be_is(call, "fault", "decline"))
        be_decline(call, "not today");
}

static void faulty(be_call *call)
{
    compute(call, factor_of(call), 0, call->size);
    write_small_outputs(call);
    *(uint32_t *)call->data[COUNTER] += be_is(call, "fault", "miscount");
    *(float *)call->data[Y] += be_is(call, "fault", "drift") ? 0.01F : 0;
    if (be_is(call, "fault", "fail"))
        be_fail(call, "it failed, \"on purpose\"");
    if (be_is(call, "fault", "crash"))
        raise(SIGKILL);
    if (be_is(call, "fault", "hang"))
        pause();
}

static const be_variant variants[] = {
    {.name = "serial",
     .backend = BE_SERIAL,
     .run = serial,
     .help = "one loop",
     .describe = serial_describe,
     .setup = serial_setup,
     .teardown = serial_teardown},
    {.name = "openmp", .backend = BE_OPENMP, .run = openmp, .params = "chunk"},
    {.name = "cuda",
     .backend = BE_CUDA,
     .run = BE_IF_CUDA(frozen_cuda),
     .describe = BE_IF_CUDA(frozen_cuda_describe)},
    {.name = "mover",
     .backend = BE_CUDA,
     .flags = BE_ON_REQUEST | BE_MOVES_DATA | BE_USES_THREADS,
     .run = BE_IF_CUDA(frozen_mover),
     .describe = BE_IF_CUDA(frozen_cuda_describe)},
    {.name = "tagged",
     .flags = BE_ON_REQUEST,
     .run = serial,
     .params = "tag",
     .describe = tagged_describe},
    {.name = "faulty",
     .flags = BE_ON_REQUEST,
     .run = faulty,
     .params = "fault",
     .setup = faulty_setup},
    {.name = "absent", .flags = BE_ON_REQUEST, .unavailable = "never written"},
};

static const char *libraries(void)
{
    return "Imaginary 2.7";
}

BE_PLUGIN(.name = "frozen", .help = "Uses all of release 1.0", .size_name = "cells",
          .sizes = "1, 1000", .rate = BE_FLOPS_PER_S, BE_PARAMS(params), BE_VARIANTS(variants),
          .describe = describe, .fill_resident = fill_resident, .fill = fill,
          .reference = reference, .check = check, .libraries = libraries)
