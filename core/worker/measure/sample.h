/* A sample restores its inputs, times one call or a batch of calls, and verifies what they did. */
#pragma once

#include "worker/verify/verify.h"

/* Told just before and just after a GPU call, with the device idle. */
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
    be_watcher *watcher; /* NULL but for a profiled call */
} be_sample;

/* How the samples of one timing are taken. */
typedef struct be_sampler {
    bool (*take)(const be_sample *sample);
    bool batches;      /* it can time several calls together */
    be_timing warm_up; /* the timing of an entrant's first call, and of the one for its timeline */
} be_sampler;

extern const be_sampler be_samplers[BE_TIMING_COUNT];

/* Leaves the seconds of one call in entrant->latest. */
bool be_take_sample(const be_sample *sample);

/* The samplers. Those for the GPU read from the timing's row where the data starts and ends. */
bool be_sample_host(const be_sample *sample);
bool be_sample_gpu_by_clock(const be_sample *sample);
bool be_sample_gpu_by_events(const be_sample *sample);

/* Fails a variant whose work starts before the harness's stream gets to it, or goes on after. */
bool be_stays_on_stream(be_instance *instance);

/* For `cache = cold`: a host block, and the rest of the host memory that a call may touch. */
bool be_evict_host(const be_instance *instance, uint8_t *block);
