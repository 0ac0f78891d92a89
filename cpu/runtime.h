/* A plugin may bring an OpenMP runtime other than the worker's: clang links libomp, and GCC links
 * libgomp. That runtime knows nothing of the thread count that the worker has set. It also counts
 * the CPUs on first use, and if the calling thread is pinned by then, it finds only one. */
#pragma once

/* Both are NULL for a library that uses the worker's runtime, or none. */
typedef struct be_other_runtime {
    void (*set_threads)(int threads);
    void (*set_dynamic)(int dynamic);
} be_other_runtime;

/* `library` is from dlopen. The calling thread must not be pinned. */
be_other_runtime be_start_other_runtime(void *library);

void be_set_other_threads(const be_other_runtime *runtime, int threads);
