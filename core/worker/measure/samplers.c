#include "worker/measure/sample.h"

#include <assert.h>

/* A first call loads kernels, which would wait for a closed gate. So `kernel` warms up without. */
const be_sampler be_samplers[BE_TIMING_COUNT] = {
    [BE_TIMING_HOST] = {.take = be_sample_host, .batches = true, .warm_up = BE_TIMING_HOST},
    [BE_TIMING_KERNEL] = {.take = be_sample_gpu_by_events, .warm_up = BE_TIMING_RESIDENT},
    [BE_TIMING_RESIDENT] = {.take = be_sample_gpu_by_clock, .warm_up = BE_TIMING_RESIDENT},
    [BE_TIMING_PINNED] = {.take = be_sample_gpu_by_clock, .warm_up = BE_TIMING_PINNED},
    [BE_TIMING_PAGEABLE] = {.take = be_sample_gpu_by_clock, .warm_up = BE_TIMING_PAGEABLE},
};

bool be_take_sample(const be_sample *sample)
{
    const be_sampler *const sampler = &be_samplers[sample->timing];
    assert(sampler->take && "every timing needs a row above");
    assert(sample->batch == 1 || sampler->batches);
    assert(be_timings[sample->timing].on_gpu == be_on_gpu(sample->entrant->instance));
    return sampler->take(sample);
}
