#include "model/backend.h"

const be_backend_info be_backends[BE_BACKEND_COUNT + 1] = {
    [BE_SERIAL] = {.name = "serial", .one_thread = true, .format = 1, .starts = "making the call"},
    [BE_OPENMP] = {.name = "openmp",
                   .threaded = true,
                   .format = 1,
                   .starts = "starting the threads"},
    [BE_CUDA] = {.name = "cuda",
                 .on_gpu = true,
                 .is_cuda = true,
                 .format = 1,
                 .starts = "launching a kernel"},
    [BE_ANY_GPU] = {.name = "gpu", .on_gpu = true, .format = 2, .starts = "launching a kernel"}};

int be_backend_named(const char *name)
{
    for (int backend = 0; backend < BE_BACKEND_COUNT; backend++)
        if (strcmp(be_backends[backend].name, name) == 0)
            return backend;
    return -1;
}
