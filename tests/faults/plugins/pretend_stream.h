/* What call->stream points to on the pretend GPU. A plugin needs it only to take part in a graph,
 * or to tell its host code from its kernels. */
#pragma once

#include <breakeven/plugin.h>

typedef struct pretend_stream {
    bool gated, capturing, was_waited_for;
    int64_t host_nanoseconds; /* a plugin adds the time of its host code */
    be_hook *kernel;          /* the one that was captured */
    be_call arguments;
} pretend_stream;

static inline void pretend_launch(be_call *call, be_hook *kernel)
{
    pretend_stream *const stream = call->stream;
    if (!stream->capturing) {
        kernel(call);
        return;
    }
    stream->kernel = kernel;
    stream->arguments = *call;
}
