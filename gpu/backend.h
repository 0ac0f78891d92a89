/* The CUDA back end: a module that the worker loads, so that the program itself needs no CUDA.
 *
 * Work is queued on one blocking stream. The default stream synchronises with it, which is why
 * code that uses the default stream is timed in full. Calls return no status: the first error
 * sticks, and `failure` gives it. */
#pragma once

#include "model/ceilings.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct be_gpu_info {
    char name[256];
    char bus_id[32];
    int major, minor, multiprocessors;
    int driver_version, runtime_version;
    uint64_t memory_bytes, cache_bytes;
    bool integrated; /* its memory is the host's, as on Jetson and DGX Spark */
    void *stream;
} be_gpu_info;

typedef enum be_direction { BE_UPLOAD, BE_DOWNLOAD, BE_WITHIN_DEVICE } be_direction;

typedef struct be_transfer {
    void *to;
    const void *from;
    size_t bytes;
} be_transfer;

enum { BE_MOST_TRANSFERS = 64 };

/* Events: the first two bracket a call, and the others serve timelines. */
enum { BE_EVENT_START, BE_EVENT_STOP, BE_EVENT_SPANS, BE_EVENT_LIMIT = 4098 };

typedef struct be_gpu {
    void (*open)(uint32_t device, be_gpu_info *info);
    const char *(*failure)(void);

    uint64_t (*free_bytes)(void);
    void *(*allocate)(size_t bytes); /* these two give NULL, and no failure, when out of memory */
    void *(*pin)(size_t bytes);
    void (*release)(void *memory);
    void (*unpin)(void *memory);

    void (*copy)(void *to, const void *from, size_t bytes, be_direction direction);

    /* Copies from or to ordinary memory with breakeven/copier.cuh, on the caller's OpenMP threads.
     * A download has arrived on return. Opening gives false when out of pinned memory. */
    bool (*open_copier)(void);
    void (*stage)(const be_transfer *transfers, size_t count, be_direction direction);

    void (*set)(void *to, uint8_t byte, size_t bytes);
    void (*evict_cache)(void);
    void (*queue_digest)(const void *memory, size_t bytes);
    uint64_t (*take_digest)(void); /* waits for the stream */
    void (*wait_stream)(void);
    void (*wait_device)(void);

    /* A closed gate holds the stream back, so that what is queued behind it runs with no gaps for
     * launching. It opens by itself after a while, since the code that is being queued may wait for
     * the stream; `gate_gave_way` tells, once the stream has been waited for. */
    void (*close_gate)(void);
    void (*open_gate)(void);
    bool (*gate_gave_way)(void);

    /* Between these two, work for the stream goes into a graph and does not run. The second gives
     * the graph, or else NULL and the reason, which is no failure. */
    void (*begin_capture)(void);
    void *(*end_capture)(const char **why_not);
    void (*replay)(void *graph);
    void (*free_graph)(void *graph);

    void (*reserve_events)(size_t count);
    void (*record)(size_t event, void *stream);
    double (*seconds_between)(size_t first, size_t last);

    /* A kernel that does nothing for so long. With 0 it is empty. */
    void (*launch_idle_kernel)(uint32_t nanoseconds);

    /* `gpu` is this table, and `pageable` is ordinary memory to copy from and to. */
    void (*measure_ceilings)(const struct be_gpu *gpu, const be_gpu_info *info, void *pageable,
                             size_t bytes, be_ceilings *ceilings);
} be_gpu;

__attribute__((visibility("default"))) const be_gpu *breakeven_gpu(void);

#ifdef __cplusplus
}
#endif
