/* The spans that a plugin marks for a timeline. One call records them; others only count them. */
#pragma once

#include "base/arena.h"
#include "gpu/backend.h"
#include "model/measurement.h"

enum { BE_MOST_SPANS = (BE_EVENT_LIMIT - BE_EVENT_SPANS) / 2 };

typedef struct be_span_recorder {
    _Atomic size_t count;
    struct be_mark *marks; /* NULL unless recording */
    size_t capacity;
    const be_gpu *gpu;
    int64_t origin;
} be_span_recorder;

/* Makes room for as many spans as were counted. `gpu` may be NULL. */
void be_spans_arm(be_span_recorder *recorder, be_arena *arena, const be_gpu *gpu);

/* Just before the call, with the device idle: sets the zero of the time axis. */
void be_spans_start(be_span_recorder *recorder, void *stream);

/* After the call, with the device idle again. Disarms the recorder. */
void be_spans_collect(be_span_recorder *recorder, be_arena *arena, be_record *record);

uint64_t be_spans_begin(be_call *call, const char *label, void *stream);
void be_spans_end(be_call *call, uint64_t span);
