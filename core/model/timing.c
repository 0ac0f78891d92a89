#include "model/timing.h"

#include <assert.h>
#include <string.h>

const be_timing_info be_timings[BE_TIMING_COUNT + 1] = {
    [BE_TIMING_HOST] = {.name = "host",
                        .data = BE_IN_ORDINARY_MEMORY,
                        .by_default = true,
                        .pen = 4,
                        .summary = "on the CPU",
                        .method = "is the wall clock around a call on the CPU"},
    [BE_TIMING_KERNEL] = {.name = "kernel",
                          .data = BE_IN_GPU_MEMORY,
                          .on_gpu = true,
                          .by_events = true,
                          .by_default = true,
                          .pen = 3,
                          .summary = "device time alone",
                          .method =
                              "lies between two events on the GPU, and leaves out the launch"},
    [BE_TIMING_RESIDENT] = {.name = "resident",
                            .data = BE_IN_GPU_MEMORY,
                            .on_gpu = true,
                            .by_default = true,
                            .pen = 2,
                            .summary = "launch and wait, no copies",
                            .method = "is the wall clock for launching and waiting, with the data "
                                      "on the GPU already"},
    [BE_TIMING_PINNED] = {.name = "pinned",
                          .data = BE_IN_PINNED_MEMORY,
                          .on_gpu = true,
                          .copies = true,
                          .for_own_copies = true,
                          .by_default = true,
                          .pen = 1,
                          .copying = "pinned memory",
                          .summary = "with copies, pinned memory",
                          .method = "is the wall clock for a GPU call with its copies from and to "
                                    "pinned memory"},
    [BE_TIMING_PAGEABLE] = {.name = "pageable",
                            .data = BE_IN_ORDINARY_MEMORY,
                            .on_gpu = true,
                            .copies = true,
                            .for_own_copies = true,
                            .by_default = true,
                            .pen = 0,
                            .copying = "pageable memory",
                            .summary = "with copies, plain memory",
                            .method = "is the wall clock for copying in from ordinary memory, "
                                      "running on the GPU, copying out and waiting"}};

be_timing be_timing_named(const char *name)
{
    be_timing timing = 0;
    while (timing < BE_TIMING_COUNT && strcmp(be_timings[timing].name, name) != 0)
        timing++;
    return timing;
}

be_timing be_timing_shown_at(size_t rank)
{
    assert(rank < BE_TIMING_COUNT);
    return rank == 0 ? BE_TIMING_HOST : (be_timing)(BE_TIMING_COUNT - rank);
}
