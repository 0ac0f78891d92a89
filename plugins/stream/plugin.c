/* Upload, transform, download: how much of the copying can hide behind the rest. */
#include "stream.h"

static void describe(be_call *call)
{
    be_input(call, "input", BE_F32, call->size);
    be_output(call, "output", BE_F32, call->size)->flags |= BE_EXACT;

    const double count = (double)call->size;
    be_work(call, count, 2 * count * sizeof(float), 2 * count * (double)be_int(call, "iterations"));
}

static const be_param params[] = {
    {"iterations", BE_INTEGER, 0, "1024", "0..1048576", "multiply-adds for each element"},
    {"streams", BE_INTEGER, BE_PER_VARIANT, "4", "1..32", "CUDA streams that share the chunks"},
    {"chunk", BE_INTEGER, BE_PER_VARIANT, "1048576", "256..1073741824",
     "elements, of 4 bytes, in a chunk"},
};

#define PIPELINE(run_hook, describe_hook, setup_hook)                                              \
    .backend = BE_CUDA, .run = BE_IF_CUDA(run_hook), .describe = BE_IF_CUDA(describe_hook),        \
    .setup = BE_IF_CUDA(setup_hook), .teardown = BE_IF_CUDA(stream_close)

static const be_variant variants[] = {
    {.name = "serial",
     .backend = BE_SERIAL,
     .run = stream_serial,
     .help = "several vectors at a time, in registers"},
    {.name = "openmp",
     .backend = BE_OPENMP,
     .run = stream_openmp,
     .help = "the same on every core"},
    {.name = "cuda",
     PIPELINE(stream_cuda, stream_describe_cuda, stream_open_cuda),
     .flags = BE_MOVES_DATA | BE_USES_THREADS,
     .help = "chooses its own method; from ordinary memory, it uses the copier"},
    {.name = "compute",
     .backend = BE_CUDA,
     .run = BE_IF_CUDA(stream_compute),
     .flags = BE_ON_REQUEST,
     .help = "the kernel alone, for the kernel and resident timings"},
    {.name = "sync",
     .backend = BE_CUDA,
     .run = BE_IF_CUDA(stream_sync),
     .describe = BE_IF_CUDA(stream_describe_whole),
     .flags = BE_MOVES_DATA | BE_ON_REQUEST,
     .help = "one upload, one kernel and one download, on one stream"},
    {.name = "depth",
     PIPELINE(stream_depth, stream_describe_chunks, stream_open_chunks),
     .flags = BE_MOVES_DATA | BE_ON_REQUEST,
     .params = "streams, chunk",
     .help = "queues all three stages of a chunk, then goes to the next stream"},
    {.name = "breadth",
     PIPELINE(stream_breadth, stream_describe_chunks, stream_open_chunks),
     .flags = BE_MOVES_DATA | BE_ON_REQUEST,
     .params = "streams, chunk",
     .help = "queues one stage on every stream, then goes to the next stage"},
    {.name = "buffered",
     PIPELINE(stream_buffered, stream_describe_buffered, stream_open_buffered),
     .flags = BE_MOVES_DATA | BE_ON_REQUEST,
     .params = "chunk",
     .help = "a stream for each stage, double-buffered and linked by events"},
    {.name = "concurrent",
     PIPELINE(stream_concurrent, stream_describe_whole, stream_open_chunks),
     .flags = BE_MOVES_DATA | BE_ON_REQUEST,
     .params = "streams, chunk",
     .help = "whole copies, and between them a small kernel for each chunk, side by side"},
    {.name = "hybrid",
     PIPELINE(stream_hybrid, stream_describe_chunks, stream_open_chunks),
     .flags = BE_MOVES_DATA | BE_USES_THREADS | BE_ON_REQUEST,
     .params = "streams, chunk",
     .help = "the GPU and the CPU's threads share the work: whichever is idle takes a part"},
};

BE_PLUGIN(.name = "stream", .help = "Uploads, transforms and downloads, overlapped in several ways",
          .sizes = "256..2^22 x4", .rate = BE_BYTES_PER_S, BE_PARAMS(params), BE_VARIANTS(variants),
          .describe = describe, .fill = stream_fill, .reference = stream_reference)
