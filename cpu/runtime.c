#include "cpu/runtime.h"

#include <dlfcn.h>
#include <stdlib.h>

be_other_runtime be_start_other_runtime(void *library)
{
    be_other_runtime runtime = {0};
    void *const theirs = dlsym(library, "omp_set_num_threads");
    if (!theirs || theirs == dlsym(RTLD_DEFAULT, "omp_set_num_threads"))
        return runtime;
    int (*count_cpus)(void) = NULL;
    void (*set_spin_milliseconds)(int milliseconds) = NULL;
    *(void **)&runtime.set_threads = theirs;
    *(void **)&runtime.set_dynamic = dlsym(library, "omp_set_dynamic");
    *(void **)&count_cpus = dlsym(library, "omp_get_num_procs");
    *(void **)&set_spin_milliseconds = dlsym(library, "kmp_set_blocktime");
    if (count_cpus)
        count_cpus();
    /* By default libomp's idle threads spin for 200 ms, on the CPUs of the next variant's team. */
    if (set_spin_milliseconds && !getenv("KMP_BLOCKTIME") && !getenv("OMP_WAIT_POLICY"))
        set_spin_milliseconds(1);
    return runtime;
}

void be_set_other_threads(const be_other_runtime *runtime, int threads)
{
    if (runtime->set_dynamic)
        runtime->set_dynamic(0);
    if (runtime->set_threads)
        runtime->set_threads(threads);
}
