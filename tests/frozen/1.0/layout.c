/* The binary interface of release 1.0. Every later header must compile with this file. */
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"
#include <breakeven/plugin.h>
#pragma GCC diagnostic pop

#define HOLDS(claim) _Static_assert(claim, #claim)

#define FIELD(owner, offset, name, type)                                                           \
    _Static_assert(offsetof(owner, name) == (offset) &&                                            \
                       __builtin_types_compatible_p(__typeof__(((owner *)0)->name), type),         \
                   #owner "." #name " has moved or changed its type")

#define SIZE(owner, size)                                                                          \
    _Static_assert(sizeof(owner) == (size) || (sizeof(owner) > (size) && BE_REVISION > 1),         \
                   #owner " may only grow, and BE_REVISION with it")

HOLDS(__builtin_types_compatible_p(be_hook, void(be_call *)));
HOLDS(__builtin_types_compatible_p(__typeof__(breakeven_plugin_v1), const be_plugin *(void)));

FIELD(be_param, 0, name, const char *);
FIELD(be_param, 8, kind, be_param_kind);
FIELD(be_param, 12, flags, uint32_t);
FIELD(be_param, 16, fallback, const char *);
FIELD(be_param, 24, allowed, const char *);
FIELD(be_param, 32, help, const char *);
SIZE(be_param, 40);

FIELD(be_variant, 0, name, const char *);
FIELD(be_variant, 8, backend, be_backend);
FIELD(be_variant, 12, flags, uint32_t);
FIELD(be_variant, 16, run, be_hook *);
FIELD(be_variant, 24, help, const char *);
FIELD(be_variant, 32, params, const char *);
FIELD(be_variant, 40, describe, be_hook *);
FIELD(be_variant, 48, setup, be_hook *);
FIELD(be_variant, 56, teardown, be_hook *);
FIELD(be_variant, 64, unavailable, const char *);
SIZE(be_variant, 72);

FIELD(be_build, 0, struct_size, uint32_t);
FIELD(be_build, 4, revision, uint32_t);
FIELD(be_build, 8, compiler, const char *);
FIELD(be_build, 16, flags, const char *);
FIELD(be_build, 24, optimised, uint32_t);
FIELD(be_build, 28, openmp, uint32_t);
FIELD(be_build, 32, cuda_last_error, int (*)(void));
FIELD(be_build, 40, cuda_error_text, const char *(*)(int));
SIZE(be_build, 48);

FIELD(be_plugin, 0, struct_size, uint64_t);
FIELD(be_plugin, 8, build, const be_build *);
FIELD(be_plugin, 16, name, const char *);
FIELD(be_plugin, 24, help, const char *);
FIELD(be_plugin, 32, extends, const char *);
FIELD(be_plugin, 40, supports, const char *);
FIELD(be_plugin, 48, size_name, const char *);
FIELD(be_plugin, 56, sizes, const char *);
FIELD(be_plugin, 64, rate, uint64_t);
FIELD(be_plugin, 72, params, const be_param *);
FIELD(be_plugin, 80, param_count, uint32_t);
FIELD(be_plugin, 84, param_size, uint32_t);
FIELD(be_plugin, 88, variants, const be_variant *);
FIELD(be_plugin, 96, variant_count, uint32_t);
FIELD(be_plugin, 100, variant_size, uint32_t);
FIELD(be_plugin, 104, describe, be_hook *);
FIELD(be_plugin, 112, fill_resident, be_hook *);
FIELD(be_plugin, 120, fill, be_hook *);
FIELD(be_plugin, 128, reference, be_hook *);
FIELD(be_plugin, 136, check, be_hook *);
FIELD(be_plugin, 144, libraries, const char *(*)(void));
SIZE(be_plugin, 152);

FIELD(be_buffer, 0, struct_size, uint64_t);
FIELD(be_buffer, 8, name, const char *);
FIELD(be_buffer, 16, type, be_type);
FIELD(be_buffer, 20, flags, uint32_t);
FIELD(be_buffer, 24, count, uint64_t);
FIELD(be_buffer, 32, element_size, uint64_t);
FIELD(be_buffer, 40, length_from, const char *);
FIELD(be_buffer, 48, tolerance, double);
SIZE(be_buffer, 56);

FIELD(be_services, 0, struct_size, uint64_t);
FIELD(be_services, 8, report, void (*)(be_call *, be_report, const char *, va_list));
FIELD(be_services, 16, integer, int64_t (*)(be_call *, const char *));
FIELD(be_services, 24, real, double (*)(be_call *, const char *));
FIELD(be_services, 32, text, const char *(*)(be_call *, const char *));
FIELD(be_services, 40, declare,
      be_buffer *(*)(be_call *, const char *, be_type, uint64_t, uint32_t));
FIELD(be_services, 48, work, void (*)(be_call *, double, double, double));
FIELD(be_services, 56, scratch, void (*)(be_call *, be_memory, uint64_t));
FIELD(be_services, 64, set_size, void (*)(be_call *, uint64_t));
FIELD(be_services, 72, buffer, const be_buffer *(*)(be_call *, const char *));
FIELD(be_services, 80, data, void *(*)(be_call *, const char *, be_view));
FIELD(be_services, 88, compare, bool (*)(be_call *, const char *));
FIELD(be_services, 96, span_begin, uint64_t (*)(be_call *, const char *, void *));
FIELD(be_services, 104, span_end, void (*)(be_call *, uint64_t));
FIELD(be_services, 112, is, bool (*)(be_call *, const char *, const char *));
SIZE(be_services, 120);

FIELD(be_call, 0, struct_size, uint64_t);
FIELD(be_call, 8, services, const be_services *);
FIELD(be_call, 16, size, uint64_t);
FIELD(be_call, 24, seed, uint64_t);
FIELD(be_call, 32, threads, uint64_t);
FIELD(be_call, 40, data, void *const *);
FIELD(be_call, 48, stream, void *);
FIELD(be_call, 56, state, void *);
FIELD(be_call, 64, host_scratch, void *);
FIELD(be_call, 72, device_scratch, void *);
FIELD(be_call, 80, pinned_scratch, void *);
FIELD(be_call, 88, shape, uint64_t[8]);
SIZE(be_call, 152);

HOLDS(sizeof(be_param_kind) == 4);
HOLDS(BE_INTEGER == 0 && BE_REAL == 1 && BE_CHOICE == 2 && BE_PATH == 3);
HOLDS(sizeof(be_backend) == 4);
HOLDS(BE_SERIAL == 0 && BE_OPENMP == 1 && BE_CUDA == 2);
HOLDS(sizeof(be_rate) == 4);
HOLDS(BE_ELEMENTS_PER_S == 0 && BE_BYTES_PER_S == 1 && BE_FLOPS_PER_S == 2);
HOLDS(sizeof(be_type) == 4);
HOLDS(BE_U8 == 0 && BE_I8 == 1 && BE_U16 == 2 && BE_I16 == 3 && BE_U32 == 4 && BE_I32 == 5 &&
      BE_U64 == 6 && BE_I64 == 7 && BE_F32 == 8 && BE_F64 == 9 && BE_OPAQUE == 10);
HOLDS(sizeof(be_memory) == 4);
HOLDS(BE_HOST == 0 && BE_DEVICE == 1 && BE_PINNED == 2);
HOLDS(sizeof(be_report) == 4);
HOLDS(BE_FAILED == 0 && BE_DECLINED == 1 && BE_WRONG == 2 && BE_REMARK == 3);
HOLDS(sizeof(be_view) == 4);
HOLDS(BE_CURRENT == 0 && BE_ORIGINAL == 1 && BE_EXPECTED == 2 && BE_ON_DEVICE == 3);

HOLDS(BE_PER_VARIANT == 1 && BE_SETS_SIZE == 2);
HOLDS(BE_ON_REQUEST == 1 && BE_MOVES_DATA == 2 && BE_USES_THREADS == 4);
HOLDS(BE_IN == 1 && BE_OUT == 2 && BE_RESIDENT == 4 && BE_PARTIAL == 8 && BE_EXACT == 16 &&
      BE_NONFINITE == 32);
