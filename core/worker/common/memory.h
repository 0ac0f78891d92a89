/* A job's memory. Variants never see the inputs themselves, only working copies of them. */
#pragma once

#include <breakeven/plugin.h>

struct be_job;

enum { BE_MEMORY_KINDS = BE_PINNED + 1, BE_GPU_INPUTS = 2 };

/* All the buffers of one call: a block (see layout.h), and the table that becomes call->data. */
typedef struct be_buffer_set {
    uint8_t *block;
    void **data;
} be_buffer_set;

/* What the entrants that are not skipped need between them. */
typedef struct be_needs {
    size_t working_sets, inputs;
    bool pinned_set, device_set, device_inputs;
    uint64_t scratch[BE_MEMORY_KINDS];
    uint64_t workload_scratch;     /* on the host, where a serial reference would overwrite it */
    double bytes[BE_MEMORY_KINDS]; /* in all */
} be_needs;

typedef struct be_job_memory {
    be_needs needs;
    uint8_t *host_allocation, *device_allocation;
    be_buffer_set *inputs; /* each is filled on first use */
    uint64_t *input_keys;  /* stand for each input's point and contents; 0 until it is filled */
    uint64_t *editions;    /* each is 0 for the usual contents: see be_change_input */
    uint64_t editions_made;
    const char *weakness;   /* what is wrong with the inputs, or NULL */
    be_buffer_set *working; /* one for each call of a batch */
    be_buffer_set pinned, device;
    be_buffer_set reference; /* where the right answer is computed */
    uint8_t *device_inputs;  /* NULL if they do not fit, and then every restore is an upload */
    bool uploaded[BE_GPU_INPUTS];
    uint8_t *constants, *device_constants;
    uint64_t constants_digest;
    uint8_t *scratch[BE_MEMORY_KINDS]; /* a guard zone lies on either side */
    uint8_t *workload_scratch;
} be_job_memory;

/* Skips the entrants that would not fit, and sets memory.needs for the others. */
void be_plan_memory(struct be_job *job);

/* Skips all entrants, and returns false, if the memory is not to be had after all. */
bool be_allocate_memory(struct be_job *job);
void be_free_memory(struct be_job *job);

/* memset, for any kind of memory. */
void be_set_bytes(const struct be_job *job, be_memory kind, void *to, uint8_t byte, size_t bytes);

/* One more set on the host, outside the planned memory. */
be_buffer_set be_spare_set(const struct be_job *job);
