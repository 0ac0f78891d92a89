/* A visit's memory. Variants never see the inputs themselves, only copies of them in slots. */
#ifndef BE_WORKER_STAGE_H
#define BE_WORKER_STAGE_H

#include <breakeven/plugin.h>

struct be_scene;

enum { BE_MEMORY_KINDS = BE_PINNED + 1, BE_GPU_INPUTS = 2 };

/* Calls on fewer elements are batched, since a branch predictor learns a short input by heart. */
enum { BE_BATCH_ELEMENTS = 65536 };

/* An image at an address. */
typedef struct be_frame {
    uint8_t *image;
    void **data;
} be_frame;

/* What the tasks that are not skipped need between them. */
typedef struct be_needs {
    size_t slots, inputs;
    bool pinned_slot, device_slot, device_inputs;
    uint64_t scratch[BE_MEMORY_KINDS];
    uint64_t workload_scratch;     /* on the host, where a serial reference would overwrite it */
    double bytes[BE_MEMORY_KINDS]; /* in all */
} be_needs;

typedef struct be_stage {
    be_needs needs;
    uint8_t *host_block, *device_block;
    be_frame *inputs;     /* each filled on first use */
    uint64_t *keys;       /* for the memo: each input's, by its contents; 0 until it is filled */
    const char *weakness; /* what is amiss with them, or NULL */
    be_frame *slots;      /* one for each call of a batch */
    be_frame pinned, device;
    uint8_t *device_inputs; /* NULL if they do not fit, and then every restore is an upload */
    bool uploaded[BE_GPU_INPUTS];
    be_frame expected;      /* the reference's slot */
    size_t expected_input;  /* what it holds; SIZE_MAX for nothing */
    bool reference_doubted; /* it has been run on the other poison too */
    uint8_t *constants, *device_constants;
    uint64_t constants_digest;
    uint8_t *scratch[BE_MEMORY_KINDS]; /* a guard zone lies on either side */
    uint8_t *workload_scratch;
} be_stage;

/* Skips the tasks that would not fit, and sets stage.needs for the others. */
void be_stage_plan(struct be_scene *scene);

/* Skips all tasks, and returns false, if the memory is not to be had after all. */
bool be_stage_allocate(struct be_scene *scene, size_t pinned_bytes_hoped_for);
void be_stage_free(struct be_scene *scene);

#endif
