#include "worker/common/hooks.h"

#include "base/numbers.h"
#include "cpu/clock.h"

#include <unistd.h>

typedef struct be_mark {
    const char *label;
    void *stream; /* NULL on the host */
    pid_t thread;
    double start, end;
    bool ended;
} be_mark;

static size_t first_event(uint64_t span)
{
    return BE_EVENT_SPANS + 2 * span;
}

void be_spans_arm(be_span_recorder *recorder, be_arena *arena, const be_gpu *gpu)
{
    /* The count may vary from call to call where work is shared out as it goes. */
    recorder->capacity = BE_MIN(2 * recorder->count, (size_t)BE_MOST_SPANS);
    recorder->marks = BE_NEW(arena, be_mark, recorder->capacity);
    recorder->gpu = gpu;
    if (gpu)
        gpu->reserve_events(first_event(recorder->capacity));
}

void be_spans_start(be_span_recorder *recorder, void *stream)
{
    recorder->count = 0;
    if (!recorder->marks)
        return;
    if (recorder->gpu) {
        recorder->gpu->record(BE_EVENT_START, stream);
        recorder->gpu->wait_stream();
    }
    recorder->origin = be_now();
}

uint64_t be_spans_begin(be_call *call, const char *label, void *stream)
{
    be_span_recorder *const recorder = &((be_hook_call *)call)->job->spans;
    const size_t span = recorder->count++;
    if (span >= recorder->capacity)
        return span;
    const bool on_gpu = stream && recorder->gpu;
    recorder->marks[span] = (be_mark){.label = label,
                                      .stream = on_gpu ? stream : NULL,
                                      .thread = on_gpu ? 0 : gettid(),
                                      .start = be_seconds_since(recorder->origin)};
    if (on_gpu)
        recorder->gpu->record(first_event(span), stream);
    return span;
}

void be_spans_end(be_call *call, uint64_t span)
{
    be_span_recorder *const recorder = &((be_hook_call *)call)->job->spans;
    if (span >= recorder->capacity)
        return;
    be_mark *const mark = &recorder->marks[span];
    mark->end = be_seconds_since(recorder->origin);
    mark->ended = true;
    if (mark->stream)
        recorder->gpu->record(first_event(span) + 1, mark->stream);
}

/* Streams and threads are each numbered from 1, in the order in which they first appear. */
static const char *lane_of(be_arena *arena, const be_mark *mark, be_mark *lanes, size_t *lane_count)
{
    size_t number = 1;
    size_t at = 0;
    for (; at < *lane_count; at++) {
        if (lanes[at].stream == mark->stream && lanes[at].thread == mark->thread)
            break;
        if ((lanes[at].stream == NULL) == (mark->stream == NULL))
            number++;
    }
    if (at == *lane_count)
        lanes[(*lane_count)++] = *mark;
    return be_format(arena, "%s %zu", mark->stream ? "stream" : "thread", number);
}

void be_spans_collect(be_span_recorder *recorder, be_arena *arena, be_record *record)
{
    /* Part of a timeline would mislead. */
    const size_t count = recorder->count <= recorder->capacity ? recorder->count : 0;
    be_mark *const lanes = BE_NEW(arena, be_mark, count);
    size_t lane_count = 0;
    for (size_t i = 0; i < count; i++) {
        const be_mark *const mark = &recorder->marks[i];
        if (!mark->ended)
            continue;
        be_span *const span = BE_PUSH(arena, record->spans, record->span_count);
        *span = (be_span){be_strdup(arena, mark->label), lane_of(arena, mark, lanes, &lane_count),
                          mark->start, mark->end};
        if (mark->stream) {
            span->start = recorder->gpu->seconds_between(BE_EVENT_START, first_event(i));
            span->end = recorder->gpu->seconds_between(BE_EVENT_START, first_event(i) + 1);
        }
    }
    recorder->marks = NULL;
    recorder->capacity = 0;
}
