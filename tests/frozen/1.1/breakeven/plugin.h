/* The whole interface between Breakeven and a plugin. There is nothing to link.
 *
 * A plugin declares a workload: its parameters, its buffers and its variants. The harness
 * allocates, fills, copies, restores, times and compares. For each point (one size, one set of
 * parameter values) it calls, on one thread:
 *
 *     plugin.describe, variant.describe     what the point needs; nothing is allocated yet
 *     plugin.fill_resident                  once
 *     variant.setup                         once
 *     plugin.fill, variant.run, plugin.check     many times, on several inputs
 *     variant.teardown                      once
 *
 * Only variant.run is timed. A run visits each point several times, in fresh processes. A failure
 * ends the process, with no teardown.
 *
 * A plugin built against any release loads in every later one. So structs grow only at their end
 * and have no implicit padding, and zero in a new field means the old behaviour. Set fields by
 * name, and use strings that are never freed. Do not begin your own names with be_ or BE_.
 *
 * For C99 and later, C++11 and later and CUDA, with GCC or Clang on 64-bit Linux.
 */
#ifndef BREAKEVEN_PLUGIN_H
#define BREAKEVEN_PLUGIN_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
#define BE_EXTERN_C extern "C"
extern "C" {
#else
#define BE_EXTERN_C extern
#endif

/* Raised by every addition to this header. An older harness refuses the plugin and says why. */
#define BE_REVISION 2

typedef struct be_call be_call;

/* A hook is a function of the plugin that the harness calls, and all have this type. It reports
 * trouble through be_fail, be_decline or be_wrong, and must not let an exception escape. Its
 * threads may share `call` until it returns, but must not copy *call. */
typedef void be_hook(be_call *call);

/* ---- What a plugin declares -------------------------------------------------------------- */

typedef enum be_param_kind { BE_INTEGER, BE_REAL, BE_CHOICE, BE_PATH } be_param_kind;

enum be_param_flags {
    /* Tunes the variants that list it in `params`, and changes neither inputs nor outputs. */
    BE_PER_VARIANT = 1 << 0,
    /* A path whose files, one on each line, replace the config's `sizes`: see be_set_size. */
    BE_SETS_SIZE = 1 << 1
};

typedef struct be_param {
    const char *name; /* lower-case letters, digits and _ */
    be_param_kind kind;
    uint32_t flags;
    const char *fallback; /* the default, as a config would spell it; NULL if one must be given */
    /* Choices: "u32, u64". Integers: "1..32" or "32..1024 +32". Reals: "0..1". NULL: any number. */
    const char *allowed;
    const char *help;
} be_param;

/* A serial variant's OpenMP regions get one thread. BE_OPENMP is for CPU threads of any kind.
 *
 * BE_ANY_GPU, since revision 2, is for HIP, SYCL, OpenCL, Vulkan, OpenMP target and the like. Such
 * a variant gets host pointers, does its own copies, and returns only when its outputs are back. It
 * has the `pageable` timing alone, counts for the GPU's side, and must set `device_name`. */
typedef enum be_backend { BE_SERIAL, BE_OPENMP, BE_CUDA, BE_ANY_GPU } be_backend;

enum be_variant_flags {
    /* Runs only when a config names it: teaching variants and library peers. */
    BE_ON_REQUEST = 1 << 0,
    /* A CUDA variant that copies for itself or also computes on the CPU. It gets host pointers,
     * and has only the `pinned` and `pageable` timings. Those start and end with the whole device
     * idle, so it may use streams of its own freely. */
    BE_MOVES_DATA = 1 << 1,
    /* A CUDA variant that starts OpenMP threads, and so follows a `threads` sweep. */
    BE_USES_THREADS = 1 << 2,
    /* Since revision 2. A CUDA variant that may exceed the GPU's FP32 and FP64 ceilings without a
     * warning, since it uses tensor cores. */
    BE_USES_TENSOR_CORES = 1 << 3
};

typedef struct be_variant {
    const char *name; /* lower-case letters, digits, _ and - */
    be_backend backend;
    uint32_t flags;
    /* The timed call. A CUDA variant gets device pointers, queues its work on call->stream or the
     * default stream, and need neither wait nor check its launches. If it uses a stream of its own,
     * then events must make that stream wait for call->stream first, and make call->stream wait for
     * it at the end. */
    be_hook *run;
    const char *help;
    const char *params; /* the BE_PER_VARIANT parameters that it reads: "streams, chunk" */
    be_hook *describe;  /* may call be_scratch, be_decline and be_remark */
    /* Untimed; may set call->state. Only BE_RESIDENT inputs can be read here: the other buffers
     * change address and contents from call to call. Threads that start here may use any CPU,
     * and those that `run` starts get the CPUs of the variant's team. */
    be_hook *setup;
    be_hook *teardown;
    const char *unavailable; /* why this build cannot run it, or NULL */
    /* Since revision 2, for BE_ANY_GPU. Returns the name of the device that the variant will use,
     * or NULL if there is none, which skips it. It may be called in a process of its own. */
    const char *(*device_name)(void);
} be_variant;

/* The unit in which throughput is reported. */
typedef enum be_rate { BE_ELEMENTS_PER_S, BE_BYTES_PER_S, BE_FLOPS_PER_S } be_rate;

/* How the plugin was compiled. BE_PLUGIN fills it in; `flags` comes from -DBE_BUILD_FLAGS. */
typedef struct be_build {
    uint32_t struct_size;
    uint32_t revision;
    const char *compiler;
    const char *flags;
    uint32_t optimised;
    uint32_t openmp;
    int (*cuda_last_error)(void);
    const char *(*cuda_error_text)(int error);
} be_build;

typedef struct be_plugin {
    uint64_t struct_size;
    const be_build *build;
    const char *name; /* lower-case letters, digits, _ and - */
    const char *help;

    /* An extension adds variants, and BE_PER_VARIANT parameters, to the workload that it names,
     * which is its base. It inherits the size, the rate and the hooks below, and must find buffers
     * by name. If one of its variants or parameters has a name that the base uses too, the
     * extension's wins. */
    const char *extends;
    /* The base's parameter values that an extension handles: "keys=u32,u64 order=*". A parameter
     * that is left out is supported only at its default, so the base can gain parameters. */
    const char *supports;

    const char *size_name; /* what the size counts, in the plural: "keys"; "elements" if NULL */
    const char *sizes;     /* the sweep for a config that gives none, or NULL */
    uint64_t rate;         /* a be_rate */

    const be_param *params; /* set these three with BE_PARAMS */
    uint32_t param_count;
    uint32_t param_size;
    const be_variant *variants; /* set these three with BE_VARIANTS */
    uint32_t variant_count;
    uint32_t variant_size;

    /* Declares the buffers of a point. The only hook that a workload must have. It may also call
     * be_work, be_decline, be_set_size, and be_scratch for the needs of the hooks below. */
    be_hook *describe;
    /* These write the BE_RESIDENT inputs, and all the others, from call->seed and the parameters
     * alone. Without the hook, integers get random bits and reals are uniform in [-1, 1). */
    be_hook *fill_resident;
    be_hook *fill;
    /* Computes the right outputs on the host. By default the first serial variant does. */
    be_hook *reference;
    /* Verifies the outputs, on the host, with be_wrong or be_compare. By default every output is
     * compared. An output that passed once is not verified again for the same input. */
    be_hook *check;
    /* Names the libraries in use and their versions, for the stored results. */
    const char *(*libraries)(void);
    /* The only sizes that the workload takes, as a config would list them: "16..2^40 +16" for
     * multiples of 16, or "1..2^40 x2" for powers of two. NULL allows any. Since revision 2. */
    const char *allowed_sizes;
} be_plugin;

typedef enum be_type {
    BE_U8,
    BE_I8,
    BE_U16,
    BE_I16,
    BE_U32,
    BE_I32,
    BE_U64,
    BE_I64,
    BE_F32,
    BE_F64,
    BE_OPAQUE, /* set element_size; all bytes that the reference writes are compared */
    /* Since revision 2. In this header, "reals" includes these four types. */
    BE_F16,         /* IEEE half precision, as CUDA's __half */
    BE_BF16,        /* bfloat16: the upper half of a float */
    BE_COMPLEX_F32, /* two floats, the real part first; an error is measured as |a - b| */
    BE_COMPLEX_F64
} be_type;

enum be_buffer_flags {
    BE_IN = 1 << 0,
    BE_OUT = 1 << 1,
    /* Lives on the device, so no timing includes its copy. A resident input that is not also an
     * output keeps its address and contents from setup to teardown. */
    BE_RESIDENT = 1 << 2,
    BE_PARTIAL = 1 << 3,  /* an output in which all variants leave the same elements unwritten */
    BE_EXACT = 1 << 4,    /* reals that must agree bit for bit */
    BE_NONFINITE = 1 << 5 /* reals that are allowed to be infinite or NaN */
};

/* Owned by the harness. After declaring a buffer, `describe` may adjust its fields. */
typedef struct be_buffer {
    uint64_t struct_size;
    const char *name;
    be_type type;
    uint32_t flags;
    uint64_t count;
    uint64_t element_size;
    /* For an output whose length depends on the data: the name of a one-element integer output
     * that holds the length. `count` is then the capacity. */
    const char *length_from;
    /* The error allowed in a real, as a share of the largest expected magnitude in the buffer.
     * Zero gives a default that grows with the work per output element. For integers that may be
     * a little off, write a `check`. */
    double tolerance;
    /* Since revision 2. The error allowed in a real, as a share of its own expected magnitude. Use
     * it if an output has large values, and its small ones matter too. If this is set, `tolerance`
     * has no default. If both are set, an element passes if it is within either. */
    double element_tolerance;
} be_buffer;

/* Fails to compile if these structs would have another layout, as under -fshort-enums. */
typedef char
    be_needs_32_bit_enums_and_64_bit_pointers[sizeof(be_type) == 4 && sizeof(void *) == 8 ? 1 : -1];

/* ---- What a hook is given ---------------------------------------------------------------- */

typedef enum be_memory { BE_HOST, BE_DEVICE, BE_PINNED } be_memory;
typedef enum be_report { BE_FAILED, BE_DECLINED, BE_WRONG, BE_REMARK } be_report;
typedef enum be_view { BE_CURRENT, BE_ORIGINAL, BE_EXPECTED, BE_ON_DEVICE } be_view;

/* Reached through the functions below. */
typedef struct be_services {
    uint64_t struct_size;
    void (*report)(be_call *call, be_report kind, const char *format, va_list args);
    int64_t (*integer)(be_call *call, const char *param);
    double (*real)(be_call *call, const char *param);
    const char *(*text)(be_call *call, const char *param);
    be_buffer *(*declare)(be_call *call, const char *name, be_type type, uint64_t count,
                          uint32_t flags);
    void (*work)(be_call *call, double elements, double bytes, double flops);
    void (*scratch)(be_call *call, be_memory memory, uint64_t bytes);
    void (*set_size)(be_call *call, uint64_t size);
    const be_buffer *(*buffer)(be_call *call, const char *name);
    void *(*data)(be_call *call, const char *name, be_view view);
    bool (*compare)(be_call *call, const char *name);
    uint64_t (*span_begin)(be_call *call, const char *label, void *stream);
    void (*span_end)(be_call *call, uint64_t span);
    bool (*is)(be_call *call, const char *param, const char *choice);
} be_services;

struct be_call {
    uint64_t struct_size;
    const be_services *services;
    uint64_t size;     /* at least 1; where a file sets it, 0 until be_set_size */
    uint64_t seed;     /* differs from input to input; for the fill hooks */
    uint64_t threads;  /* what a plain `omp parallel` will start; 1 for a serial variant */
    void *const *data; /* the buffers in the order declared, each aligned to 256 bytes */
    void *stream;      /* a cudaStream_t; NULL when the GPU is not in use */
    void *state;       /* the variant's own, from setup to teardown */
    /* Each is NULL unless be_scratch has asked for it. The last two are also NULL when the GPU is
     * not in use. They are aligned to 256 bytes. Variants and hooks share this memory, so it holds
     * junk when a hook starts. */
    void *host_scratch;
    void *device_scratch;
    void *pinned_scratch;
    /* For the plugin's `describe` to note what it worked out or read from a file, such as rows
     * and columns. Every later hook finds it here. */
    uint64_t shape[8];
    /* Since revision 2. The second-level cache of a CPU core, for sizing blocks: the smallest, if
     * this variant's threads may run on several kinds of core. 0 if it is unknown. */
    uint64_t l2_bytes;
};

/* ---- Reporting: each takes a printf format, and the hook should then return -------------- */

#define BE_REPORTER(name, kind)                                                                    \
    __attribute__((format(printf, 2, 3))) static inline void name(be_call *call,                   \
                                                                  const char *format, ...)         \
    {                                                                                              \
        va_list args;                                                                              \
        va_start(args, format);                                                                    \
        call->services->report(call, kind, format, args);                                          \
        va_end(args);                                                                              \
    }

BE_REPORTER(be_fail, BE_FAILED)      /* any hook: the result is `error` */
BE_REPORTER(be_decline, BE_DECLINED) /* describe or setup: the result is `skipped` */
BE_REPORTER(be_wrong, BE_WRONG)      /* check: the result is `wrong` */
BE_REPORTER(be_remark, BE_REMARK)    /* a variant's describe or setup: a note beside its time */

#undef BE_REPORTER

/* ---- Parameters. An unknown name, here or for a buffer, is an `error` -------------------- */

/* An integer's value, or a choice's position in its list. */
static inline int64_t be_int(be_call *call, const char *param)
{
    return call->services->integer(call, param);
}

/* A real's value, or an integer's. */
static inline double be_real(be_call *call, const char *param)
{
    return call->services->real(call, param);
}

/* A choice's name, or a path that can be opened as it is ("" if that is the default). */
static inline const char *be_text(be_call *call, const char *param)
{
    return call->services->text(call, param);
}

/* For a choice. One that is not in the parameter's list is an `error`, except in a timed call. */
static inline bool be_is(be_call *call, const char *param, const char *choice)
{
    return call->services->is(call, param, choice);
}

/* ---- Describing a point ------------------------------------------------------------------ */

static inline be_buffer *be_input(be_call *call, const char *name, be_type type, uint64_t count)
{
    return call->services->declare(call, name, type, count, BE_IN);
}

static inline be_buffer *be_output(be_call *call, const char *name, be_type type, uint64_t count)
{
    return call->services->declare(call, name, type, count, BE_OUT);
}

static inline be_buffer *be_in_out(be_call *call, const char *name, be_type type, uint64_t count)
{
    return call->services->declare(call, name, type, count, BE_IN | BE_OUT);
}

/* The work of one call. By default: the size, each buffer read or written once, and no flops. */
static inline void be_work(be_call *call, double elements, double bytes, double flops)
{
    call->services->work(call, elements, bytes, flops);
}

/* What this variant's hooks need, or the plugin's own. A second call replaces the first. */
static inline void be_scratch(be_call *call, be_memory memory, uint64_t bytes)
{
    call->services->scratch(call, memory, bytes);
}

/* Required of `describe` when a BE_SETS_SIZE parameter names a file. Sets call->size. */
static inline void be_set_size(be_call *call, uint64_t size)
{
    call->services->set_size(call, size);
}

/* ---- Buffers by name --------------------------------------------------------------------- */

/* The buffer's entry in call->data. Finding it takes a few nanoseconds. */
static inline void *be_data(be_call *call, const char *name)
{
    return call->services->data(call, name, BE_CURRENT);
}

static inline const be_buffer *be_buffer_of(be_call *call, const char *name)
{
    return call->services->buffer(call, name);
}

/* For a BE_MOVES_DATA variant: where a BE_RESIDENT buffer lives. */
static inline void *be_device_data(be_call *call, const char *name)
{
    return call->services->data(call, name, BE_ON_DEVICE);
}

/* For `check`: an input as it was before the call. */
static inline const void *be_original(be_call *call, const char *name)
{
    return call->services->data(call, name, BE_ORIGINAL);
}

/* For `check`: the reference's output, computed on first use. NULL if the reference failed. */
static inline const void *be_expected(be_call *call, const char *name)
{
    return call->services->data(call, name, BE_EXPECTED);
}

/* For `check`: the default comparison of one output with the reference's. Reports a mismatch. */
static inline bool be_compare(be_call *call, const char *name)
{
    return call->services->compare(call, name);
}

/* ---- Timelines --------------------------------------------------------------------------- */

/* A span is one bar of a timeline. It covers what `run` queues on a CUDA stream between the two
 * calls. If the stream is NULL, it covers what the calling thread does. Spans are measured in one
 * extra call, and cost almost nothing in the timed ones. Any thread may mark them. The label must
 * outlive the call. */
static inline uint64_t be_span_begin(be_call *call, const char *label, void *stream)
{
    return call->services->span_begin(call, label, stream);
}

static inline void be_span_end(be_call *call, uint64_t span)
{
    call->services->span_end(call, span);
}

/* ---- Random inputs: a function of seed and index, so any thread can make any element ------ */

static inline uint64_t be_random(uint64_t seed, uint64_t index)
{
    uint64_t x = seed + (index + 1) * UINT64_C(0x9e3779b97f4a7c15); /* SplitMix64 */
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

/* Uniform in [0, 1). */
static inline double be_uniform(uint64_t seed, uint64_t index)
{
    return (double)(int64_t)(be_random(seed, index) >> 11) / 9007199254740992.0;
}

/* ---- 16-bit floats, for host code that has no such type. Since revision 2 ----------------- */

static inline float be_bf16_to_float(uint16_t bf16)
{
    const uint32_t bits = (uint32_t)bf16 << 16;
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Rounds to the nearest value, and a tie to the even one; so does be_float_to_f16. */
static inline uint16_t be_float_to_bf16(float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    if ((bits & 0x7fffffff) > 0x7f800000) /* a NaN, which rounding could make infinite */
        return (uint16_t)(bits >> 16 | 0x40);
    return (uint16_t)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

/* A half has a sign, 5 bits of exponent with a bias of 15, and 10 bits of fraction. */
static inline float be_f16_to_float(uint16_t f16)
{
    const uint32_t rest = f16 & 0x7fffU;
    float value = (float)rest / 16777216; /* right for subnormals, which count steps of 2^-24 */
    if (rest >= 0x400) {
        const uint32_t bits = (rest << 13) + (rest >= 0x7c00 ? 0x70000000 : 0x38000000);
        memcpy(&value, &bits, sizeof value);
    }
    return f16 >> 15 ? -value : value;
}

static inline uint16_t be_float_to_f16(float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    const uint32_t sign = bits >> 16 & 0x8000;
    const uint32_t rest = bits & 0x7fffffff;
    const uint32_t exponent = rest >> 23;
    if (exponent > 142) /* NaN, or too large */
        return (uint16_t)(sign | (rest > 0x7f800000 ? 0x7e00 : 0x7c00));
    if (exponent < 102) /* nearer to zero than to any other half */
        return (uint16_t)sign;
    const bool is_normal = exponent > 112;
    const uint32_t exact = is_normal ? rest - 0x38000000 : (rest & 0x7fffff) | 0x800000;
    const uint32_t dropped = is_normal ? 13 : 126 - exponent;
    const uint32_t under_half = (1U << (dropped - 1)) - 1;
    return (uint16_t)(sign | (exact + under_half + (exact >> dropped & 1)) >> dropped);
}

/* ---- Exporting the plugin ---------------------------------------------------------------- */

/* For the hooks of a CUDA variant, so that the plugin also builds without CUDA. */
#if defined(BE_WITH_CUDA) || defined(__NVCC__) || defined(__CUDACC__)
#define BE_IF_CUDA(hook) hook
#else
#define BE_IF_CUDA(hook) NULL
#endif

#define BE_PARAMS(array)                                                                           \
    .params = (array), .param_count = sizeof(array) / sizeof(be_param),                            \
    .param_size = sizeof(be_param)

#define BE_VARIANTS(array)                                                                         \
    .variants = (array), .variant_count = sizeof(array) / sizeof(be_variant),                      \
    .variant_size = sizeof(be_variant)

/* Everything from here to BE_PLUGIN is internal.
 *
 * A failed launch shows only in the CUDA runtime that was linked into the plugin itself. These
 * reach that runtime, and are null in a plugin that has none. */
int be_cuda_last_error(void) __asm__("cudaGetLastError") __attribute__((weak));
const char *be_cuda_error_text(int error) __asm__("cudaGetErrorString") __attribute__((weak));

#if !defined(BE_BUILD_FLAGS) && defined(__CUDA_ARCH_LIST__)
#define BE_BUILD_TEXT(...) #__VA_ARGS__
#define BE_BUILD_TEXT_OF(list) BE_BUILD_TEXT(list)
#define BE_BUILD_FLAGS "nvcc for " BE_BUILD_TEXT_OF(__CUDA_ARCH_LIST__)
#elif !defined(BE_BUILD_FLAGS)
#define BE_BUILD_FLAGS ""
#endif
#ifdef __clang__
#define BE_BUILD_COMPILER __VERSION__
#else
#define BE_BUILD_COMPILER "GCC " __VERSION__
#endif
#ifdef __OPTIMIZE__
#define BE_BUILD_OPTIMISED 1
#else
#define BE_BUILD_OPTIMISED 0
#endif
#ifdef _OPENMP
#define BE_BUILD_OPENMP _OPENMP
#else
#define BE_BUILD_OPENMP 0
#endif

__attribute__((visibility("default"))) const be_plugin *breakeven_plugin_v1(void);

/* Once per plugin, with fields of be_plugin (in their order, for C++):
 *
 *     BE_PLUGIN(.name = "saxpy", BE_VARIANTS(variants), .describe = describe)
 */
#define BE_PLUGIN(...)                                                                             \
    BE_EXTERN_C const be_plugin *breakeven_plugin_v1(void)                                         \
    {                                                                                              \
        static const be_build be_this_build = {                                                    \
            sizeof(be_build),   BE_REVISION,     BE_BUILD_COMPILER,  BE_BUILD_FLAGS,               \
            BE_BUILD_OPTIMISED, BE_BUILD_OPENMP, be_cuda_last_error, be_cuda_error_text};          \
        static const be_plugin be_this_plugin = {                                                  \
            .struct_size = sizeof(be_plugin), .build = &be_this_build, __VA_ARGS__};               \
        return &be_this_plugin;                                                                    \
    }

#ifdef __cplusplus
}
#endif

#endif
