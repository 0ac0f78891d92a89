/* Stream compaction. It shows elements that are structs, an output whose length depends on the
 * data, and scratch memory. The particles that are kept are called survivors. Each parallel variant
 * first counts the survivors in each part of the input. That tells every part where to write. */
#include "compact.h"

#include <omp.h>

static const be_param params[] = {
    {.name = "keep",
     .kind = BE_REAL,
     .fallback = "0.5",
     .allowed = "0..1",
     .help = "the energy limit, and so the share that survives"},
};

static void describe(be_call *call)
{
    if (call->size > UINT32_MAX) {
        be_decline(call, "particles are numbered in 32 bits");
        return;
    }
    be_input(call, "particles", BE_OPAQUE, call->size)->element_size = sizeof(particle);

    be_buffer *survivors = be_output(call, "survivors", BE_OPAQUE, call->size);
    survivors->element_size = sizeof(particle);
    survivors->length_from = "count";
    be_output(call, "count", BE_U32, 1);

    const double size = (double)call->size;
    be_work(call, size, size * (1 + be_real(call, "keep")) * sizeof(particle), 0);
}

/* 24 bits, since a double just below 1 would round up to 1 as a float. */
static float uniform(uint64_t seed, uint64_t index)
{
    return (float)(be_random(seed, index) >> 40) * 0x1p-24F;
}

static void fill(be_call *call)
{
    particle *particles = be_data(call, "particles");
    for (uint64_t i = 0; i < call->size; i++)
        particles[i] = (particle){.x = uniform(call->seed, 3 * i),
                                  .y = uniform(call->seed, 3 * i + 1),
                                  .energy = uniform(call->seed, 3 * i + 2),
                                  .id = (uint32_t)i};
}

static uint32_t count_survivors(const particle *first, const particle *end, float limit)
{
    uint32_t count = 0;
    for (; first < end; first++)
        count += first->energy < limit;
    return count;
}

/* Writes every particle and keeps only some, since a branch would often be mispredicted. The
 * particles after the last survivor are dropped first, so that nothing is written past it. */
static uint32_t copy_survivors(const particle *first, const particle *end, float limit,
                               particle *survivors)
{
    while (first < end && end[-1].energy >= limit)
        end--;
    uint32_t count = 0;
    for (; first < end; first++) {
        survivors[count] = *first;
        count += first->energy < limit;
    }
    return count;
}

static void serial(be_call *call)
{
    const particle *particles = be_data(call, "particles");
    uint32_t *count = be_data(call, "count");
    *count = copy_survivors(particles, particles + call->size, (float)be_real(call, "keep"),
                            be_data(call, "survivors"));
}

static void openmp_describe(be_call *call)
{
    be_scratch(call, BE_HOST, call->threads * sizeof(uint32_t));
}

static void openmp(be_call *call)
{
    const particle *particles = be_data(call, "particles");
    particle *survivors = be_data(call, "survivors");
    uint32_t *count = be_data(call, "count");
    uint32_t *counts = call->host_scratch;
    const float limit = (float)be_real(call, "keep");

#pragma omp parallel
    {
        const uint64_t part = (uint64_t)omp_get_thread_num();
        const uint64_t parts = (uint64_t)omp_get_num_threads();
        const particle *first = particles + call->size * part / parts;
        const particle *end = particles + call->size * (part + 1) / parts;

        counts[part] = count_survivors(first, end, limit);
#pragma omp barrier
        uint32_t before = 0;
        for (uint64_t earlier = 0; earlier < part; earlier++)
            before += counts[earlier];
        copy_survivors(first, end, limit, survivors + before);
        if (part == parts - 1)
            *count = before + counts[part];
    }
}

static const be_variant variants[] = {
    {.name = "serial", .backend = BE_SERIAL, .run = serial, .help = "one pass, without branches"},
    {.name = "openmp",
     .backend = BE_OPENMP,
     .run = openmp,
     .help = "count, then copy",
     .describe = openmp_describe},
    {.name = "cuda",
     .backend = BE_CUDA,
     .run = BE_IF_CUDA(compact_cuda),
     .help = "count, then copy; each warp takes one part",
     .describe = BE_IF_CUDA(compact_cuda_describe)},
};

BE_PLUGIN(.name = "compact", .help = "Example: stream compaction", .size_name = "particles",
          .sizes = "2^8..2^22 x4", BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe,
          .fill = fill)
