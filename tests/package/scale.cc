/* A plugin in C++. */
#include <breakeven/plugin.h>

#include <algorithm>
#include <vector>

static void describe(be_call *call)
{
    be_in_out(call, "x", BE_F32, call->size);
}

static void serial(be_call *call)
{
    auto *x = static_cast<float *>(be_data(call, "x"));
    const std::vector<float> copy(x, x + call->size); /* so that it needs the C++ library */
    std::transform(copy.begin(), copy.end(), x, [](float value) { return 3 * value; });
}

static void openmp(be_call *call)
{
    auto *x = static_cast<float *>(be_data(call, "x"));
#pragma omp parallel for
    for (size_t i = 0; i < call->size; i++)
        x[i] *= 3;
}

static const be_variant variants[] = {
    {.name = "serial", .backend = BE_SERIAL, .run = serial},
    {.name = "openmp", .backend = BE_OPENMP, .run = openmp},
};

BE_PLUGIN(.name = "scale", BE_VARIANTS(variants), .describe = describe)
