/* Bare copies between host and device. The device's end of each is a resident buffer, which the
 * harness fills or reads back outside the timing, so a copy in one direction is still checked. */
#include "transfer.h"

static void describe(be_call *call)
{
    double bytes = 0;
    if (goes_up(call)) {
        be_input(call, "to_upload", BE_U8, call->size);
        be_output(call, "uploaded", BE_U8, call->size)->flags |= BE_RESIDENT;
        bytes += (double)call->size;
    }
    if (goes_down(call)) {
        be_input(call, "to_download", BE_U8, call->size)->flags |= BE_RESIDENT;
        be_output(call, "downloaded", BE_U8, call->size);
        bytes += (double)call->size;
    }
    be_work(call, bytes, bytes, 0);
}

static void copy_on_host(be_call *call)
{
    if (goes_up(call))
        memcpy(be_data(call, "uploaded"), be_data(call, "to_upload"), call->size);
    if (goes_down(call))
        memcpy(be_data(call, "downloaded"), be_data(call, "to_download"), call->size);
}

static const be_param params[] = {
    {"direction", BE_CHOICE, 0, "up", "up, down, both",
     "to the device, from it, or the size each way at once"},
};

static const be_variant variants[] = {
    {.name = "serial",
     .backend = BE_SERIAL,
     .run = copy_on_host,
     .help = "the same copies within host memory, by memcpy"},
    {.name = "cuda",
     .backend = BE_CUDA,
     .flags = BE_MOVES_DATA,
     .run = BE_IF_CUDA(transfer_cuda),
     .setup = BE_IF_CUDA(transfer_open),
     .teardown = BE_IF_CUDA(transfer_close),
     .help = "one cudaMemcpyAsync for each direction, on a stream of its own"},
};

BE_PLUGIN(.name = "transfer", .help = "Copies between host and device memory", .size_name = "bytes",
          .sizes = "1Ki..64Mi x4", .rate = BE_BYTES_PER_S, BE_PARAMS(params), BE_VARIANTS(variants),
          .describe = describe)
