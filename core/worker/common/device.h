/* The worker's one GPU, opened on first use. */
#pragma once

#include "gpu/backend.h"
#include "model/machine.h"

typedef struct be_device {
    const be_gpu *gpu;
    be_gpu_info info;
    uint8_t *pinned; /* kept from job to job, since pinning takes half a second a GiB */
    size_t pinned_bytes;
    double start_seconds;  /* what opening it took */
    double copier_seconds; /* the same for the copier; 0 until that is open */
} be_device;

be_device *be_device_open(uint32_t index, be_error *error);
bool be_device_describe(be_arena *arena, uint32_t index, be_card *card, be_error *error);
/* Both wait for the stream. */
uint64_t be_device_digest(const be_device *device, const void *memory, size_t bytes);
void be_device_download(const be_device *device, void *to, const void *from, size_t bytes);

/* A symbol of a shared library, which stays loaded. NULL if there is none, and dlerror says why. */
void *be_symbol_in(const char *library, const char *name);

/* Makes device->pinned hold `bytes`, and `hoped_for` if it has to pin anew and can. */
bool be_device_pin(be_device *device, size_t bytes, size_t hoped_for);

/* Opens the copier on first use. False if there is no pinned memory for it. */
bool be_device_open_copier(be_device *device);
