/* A sample restores its inputs, times one call or a batch of calls, and verifies what they did. */
#pragma once

#include "worker/verify/verify.h"

/* Told just before and just after a call. If that is on the GPU, the device is idle. */
typedef struct be_watcher {
    void (*before)(struct be_watcher *watcher);
    void (*after)(struct be_watcher *watcher);
} be_watcher;

/* A sample that is to be taken. */
typedef struct be_sample {
    be_verifier *verifier;
    be_entrant_state *entrant;
    be_timing timing;    /* the entrant's own, or another for a call whose time is not kept */
    size_t batch;        /* the calls to time together */
    be_watcher *watcher; /* NULL but for a call that is profiled, or watched for habits */
    /* If set, the sampler waits after each of its copies, and leaves their seconds here. */
    double *upload_seconds, *download_seconds;
    bool unverified; /* only for a call whose time is not kept */
} be_sample;

/* The samplers leave the seconds of one call in entrant->latest. Only the host's can time a batch.
 * The GPU's reads from the timing's row what the interval includes. */
bool be_sample_host(const be_sample *sample);
bool be_sample_gpu(const be_sample *sample);
bool be_sample_program(const be_sample *sample);

static inline bool be_take_sample(const be_sample *sample)
{
    be_instance *const instance = sample->entrant->instance;
    const bool taken = be_timings[sample->timing].whole_program ? be_sample_program(sample)
                       : be_on_gpu(instance)                    ? be_sample_gpu(sample)
                                                                : be_sample_host(sample);
    if (instance->calls == 0)
        instance->first_seconds = sample->entrant->latest;
    instance->calls += sample->batch;
    return taken;
}

/* Fails a variant whose work starts before the harness's stream gets to it, or goes on after. */
bool be_stays_on_stream(be_verifier *verifier, be_entrant_state *entrant);

/* Gives the entrant its graph, or else skips it. */
bool be_capture_graph(be_entrant_state *entrant);

/* Sets the buffers up for a GPU call on that input, and leaves the device idle. `host` is where the
 * data starts and ends, or NULL if it stays on the GPU. */
bool be_restore_for_gpu(be_instance *instance, const be_buffer_set *host, size_t input);

/* For `cache = cold`: a host block, and the rest of the host memory that a call may touch. */
bool be_evict_host(const be_instance *instance, uint8_t *block);
