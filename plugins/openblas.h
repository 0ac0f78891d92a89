/* What every peer that calls OpenBLAS needs, so that the library runs at its best. */
#ifndef PLUGINS_OPENBLAS_H
#define PLUGINS_OPENBLAS_H

#ifdef WITH_OPENBLAS
#define IF_OPENBLAS(present, absent) present

#include <breakeven/plugin.h>

#include <cblas.h>
#include <omp.h>

/* OpenBLAS runs old code on a processor that it does not know, or if OPENBLAS_CORETYPE says so.
 * Beating that would prove nothing. Returns a better value for OPENBLAS_CORETYPE, or NULL. */
static inline const char *better_core(void)
{
#ifdef __x86_64__
    const char *core = openblas_get_corename();
    if (strstr("SkylakeX Cooperlake SapphireRapids", core))
        return NULL;
    if (__builtin_cpu_supports("avx512vl"))
        return "SkylakeX";
    if (__builtin_cpu_supports("avx2") && !strstr("Haswell Zen Excavator", core))
        return "Haswell";
#endif
    return NULL;
}

static inline void set_up_openblas(be_call *call)
{
    /* Other builds start their own threads, which would all inherit the caller's one CPU. */
    if (openblas_get_parallel() != OPENBLAS_OPENMP) {
        be_decline(call, "this OpenBLAS is not the OpenMP flavour (libopenblas-openmp-dev)");
        return;
    }
    if (better_core())
        be_remark(call, "OpenBLAS runs its %s code, too old for this CPU: set OPENBLAS_CORETYPE=%s",
                  openblas_get_corename(), better_core());
    openblas_set_num_threads((int)call->threads);
}

/* The version, the build options and the core in use. */
static inline const char *openblas_in_use(void)
{
    return openblas_get_config();
}
#else
#define IF_OPENBLAS(present, absent) absent
#endif

#define WHY_NO_OPENBLAS IF_OPENBLAS(NULL, "built without OpenBLAS (libopenblas-openmp-dev)")

#endif
