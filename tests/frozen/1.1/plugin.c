/* A workload that uses every field, flag, type and function that release 1.1 added. */
#include "additions.h"

static const be_param params[] = {
    {.name = "times", .kind = BE_INTEGER, .fallback = "1", .allowed = "1..4096"},
    {.name = "piece", .kind = BE_INTEGER, .flags = BE_PER_VARIANT, .fallback = "4096"},
};

static void describe(be_call *call)
{
    static const char *const inputs[KINDS] = {"half", "brain", "z32", "z64", "mixed"};
    static const char *const outputs[KINDS] = {"half2", "brain2", "w32", "w64", "mixed2"};
    static const be_type types[KINDS] = {BE_F16, BE_BF16, BE_COMPLEX_F32, BE_COMPLEX_F64, BE_F32};

    EXPECT(call->size % 16 == 0);
    EXPECT(call->l2_bytes == 0 || call->l2_bytes >= 65536);
    EXPECT(be_float_to_f16(-1.5F) == 0xbe00 && be_f16_to_float(0x3555) == 0.333251953125F);
    EXPECT(be_float_to_bf16(-1.5F) == 0xbfc0 && be_bf16_to_float(0x3eab) == 0.333984375F);
    /* A tie goes to the even value. */
    EXPECT(be_float_to_f16(2049) == 0x6800 && be_float_to_bf16(257) == 0x4380);

    for (int kind = 0; kind < KINDS; kind++)
        be_input(call, inputs[kind], types[kind], call->size);
    for (int kind = 0; kind < KINDS; kind++) {
        be_buffer *output = be_output(call, outputs[kind], types[kind], call->size);
        EXPECT(output->element_size * call->size == bytes_of(call, kind));
        if (kind == MIXED)
            output->element_tolerance = 1e-3;
        else
            output->tolerance = 0.02;
    }
}

/* Every number lies between 1 and 2, except that every second one of `mixed` is tiny. */
static void fill(be_call *call)
{
    for (uint64_t i = 0; i < call->size; i++) {
        const float value = 1 + (float)be_uniform(call->seed, i);
        ((uint16_t *)call->data[HALF])[i] = be_float_to_f16(value);
        ((uint16_t *)call->data[BRAIN])[i] = be_float_to_bf16(value);
        for (uint64_t part = 0; part < 2; part++) {
            ((float *)call->data[COMPLEX32])[2 * i + part] = value;
            ((double *)call->data[COMPLEX64])[2 * i + part] = (double)value;
        }
        ((float *)call->data[MIXED])[i] = i % 2 ? 1e-12F * value : value;
    }
}

static void copy_kind(be_call *call, int kind, size_t piece)
{
    const size_t bytes = bytes_of(call, kind);
    for (int64_t time = 0; time < be_int(call, "times"); time++)
        for (size_t at = 0; at < bytes; at += piece)
            memcpy((char *)call->data[KINDS + kind] + at, (char *)call->data[kind] + at,
                   piece < bytes - at ? piece : bytes - at);
}

static void serial(be_call *call)
{
    for (int kind = 0; kind < KINDS; kind++)
        copy_kind(call, kind, bytes_of(call, kind));
}

static void openmp(be_call *call)
{
    const size_t piece = (size_t)be_int(call, "piece");
#pragma omp parallel for
    for (int kind = 0; kind < KINDS; kind++)
        copy_kind(call, kind, piece);
}

/* It passes only if each output is compared as numbers of its type, and not as bytes. */
static void rounded(be_call *call)
{
    serial(call);
    ((uint16_t *)call->data[KINDS + HALF])[0]++;
    ((uint16_t *)call->data[KINDS + BRAIN])[0]++;
    ((float *)call->data[KINDS + COMPLEX32])[1] += 0.01F;
    ((double *)call->data[KINDS + COMPLEX64])[1] += 0.01;
    ((float *)call->data[KINDS + MIXED])[1] *= 1.0005F;
}

/* The error is nothing beside the largest element, but 1% of its own. */
static void sloppy(be_call *call)
{
    serial(call);
    ((float *)call->data[KINDS + MIXED])[1] *= 1.01F;
}

/* `victim` fails only in a process where `vandal` has run, so the harness keeps the two apart. */
static bool is_damaged;

static void vandal(be_call *call)
{
    is_damaged = true;
    serial(call);
}

static void victim(be_call *call)
{
    if (!is_damaged)
        serial(call);
}

static const char *imaginary_device(void)
{
    return "Imaginary 9000";
}

static const char *no_device(void)
{
    return NULL;
}

static const be_variant variants[] = {
    {.name = "serial", .run = serial},
    {.name = "openmp", .backend = BE_OPENMP, .run = openmp, .params = "piece"},
    {.name = "cuda",
     .backend = BE_CUDA,
     .flags = BE_USES_TENSOR_CORES,
     .run = BE_IF_CUDA(additions_cuda)},
    {.name = "copier",
     .backend = BE_CUDA,
     .flags = BE_ON_REQUEST | BE_MOVES_DATA | BE_USES_THREADS,
     .run = BE_IF_CUDA(additions_copier),
     .describe = BE_IF_CUDA(additions_copier_describe),
     .setup = BE_IF_CUDA(additions_copier_setup),
     .teardown = BE_IF_CUDA(additions_copier_teardown)},
    {.name = "elsewhere",
     .backend = BE_ANY_GPU,
     .flags = BE_ON_REQUEST,
     .run = serial,
     .device_name = imaginary_device},
    {.name = "nowhere",
     .backend = BE_ANY_GPU,
     .flags = BE_ON_REQUEST,
     .run = serial,
     .device_name = no_device},
    {.name = "rounded", .flags = BE_ON_REQUEST, .run = rounded},
    {.name = "sloppy", .flags = BE_ON_REQUEST, .run = sloppy},
    {.name = "shadowed", .flags = BE_ON_REQUEST, .run = serial},
    {.name = "vandal", .flags = BE_ON_REQUEST, .run = vandal},
    {.name = "victim", .flags = BE_ON_REQUEST, .run = victim},
};

BE_PLUGIN(.name = "additions", .help = "Uses all that release 1.1 added", .sizes = "16, 1024",
          .allowed_sizes = "16..2^30 +16", BE_PARAMS(params), BE_VARIANTS(variants),
          .describe = describe, .fill = fill)
