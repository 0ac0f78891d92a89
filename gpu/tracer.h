/* Lists kernel launches through CUPTI's activity records, which need no permission. It is a module
 * of its own, so that a missing libcupti costs nothing else. */
#pragma once

#include "model/launch.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Adds a launch of which nothing is known yet, for the tracer to fill in. */
typedef be_launch *be_launch_sink(void *context, const char *name);

typedef struct be_tracer {
    /* NULL, or why launches cannot be traced. The sink may be called from another thread. */
    const char *(*start)(be_launch_sink *sink, void *context);
    /* With the device idle. Every launch has reached the sink when it returns. */
    void (*stop)(void);
} be_tracer;

__attribute__((visibility("default"))) const be_tracer *breakeven_tracer(void);

#ifdef __cplusplus
}
#endif
