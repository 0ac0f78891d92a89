/* Blurs the images that the config names. They take the place of `sizes`, so the crossover is the
 * number of pixels from which a variant wins.
 *
 * Each pixel becomes a weighted mean of its neighbours, first down the columns and then along the
 * rows. A neighbour at distance d has the weight radius + 1 - d. Beyond the image, the pixel at the
 * edge is repeated. The sums are integers, so every variant must give the same bits. */
#include "blur.h"
#include "pgm.h"

#include <omp.h>
#include <stdlib.h>

/* Up to MOST_RADIUS, a weighted sum of pixels in one direction fits 16 bits. */
static const be_param params[] = {
    {.name = "image", .kind = BE_PATH, .flags = BE_SETS_SIZE, .help = "a binary PGM file"},
    {.name = "radius",
     .kind = BE_INTEGER,
     .fallback = "7",
     .allowed = "1..15",
     .help = "how far a pixel spreads"},
};

static void describe(be_call *call)
{
    pgm_size size;
    const char *problem = pgm_measure(be_text(call, "image"), &size);
    if (problem) {
        be_fail(call, "%s", problem);
        return;
    }
    call->shape[WIDTH] = size.width;
    call->shape[HEIGHT] = size.height;
    be_set_size(call, size.width * size.height);
    be_input(call, "sharp", BE_U8, call->size);
    be_output(call, "blurred", BE_U8, call->size);
}

static void fill(be_call *call)
{
    const char *problem = pgm_read(be_text(call, "image"), be_data(call, "sharp"), call->size);
    if (problem)
        be_fail(call, "%s", problem);
}

blur_job blur_job_of(be_call *call)
{
    const int radius = (int)be_int(call, "radius");
    const int weights = (radius + 1) * (radius + 1) * (radius + 1) * (radius + 1);
    return (blur_job){.sharp = be_data(call, "sharp"),
                      .blurred = be_data(call, "blurred"),
                      .width = (int)call->shape[WIDTH],
                      .height = (int)call->shape[HEIGHT],
                      .radius = radius,
                      .weights = weights};
}

/* One thread's working rows, in whole cache lines: the totals, then the padded column sums. */
static size_t row_bytes(be_call *call)
{
    const size_t padded = call->shape[WIDTH] + 2 * (size_t)be_int(call, "radius");
    return (padded * (sizeof(int32_t) + sizeof(uint16_t)) + 63) / 64 * 64;
}

static void describe_cpu(be_call *call)
{
    be_scratch(call, BE_HOST, call->threads * row_bytes(call));
}

static void blur_row(blur_job job, int y, void *scratch)
{
    int32_t *totals = scratch;
    uint16_t *columns = (uint16_t *)(totals + job.width) + job.radius;

    memset(columns, 0, (size_t)job.width * sizeof *columns);
    for (int d = -job.radius; d <= job.radius; d++) {
        const int from = y + d < 0 ? 0 : y + d < job.height ? y + d : job.height - 1;
        const uint8_t *row = job.sharp + (size_t)from * (size_t)job.width;
        const uint16_t weight = (uint16_t)(job.radius + 1 - abs(d));
        for (int x = 0; x < job.width; x++)
            columns[x] += (uint16_t)(weight * row[x]);
    }
    for (int d = 1; d <= job.radius; d++) {
        columns[-d] = columns[0];
        columns[job.width - 1 + d] = columns[job.width - 1];
    }

    memset(totals, 0, (size_t)job.width * sizeof *totals);
    for (int d = -job.radius; d <= job.radius; d++) {
        const uint16_t weight = (uint16_t)(job.radius + 1 - abs(d));
        for (int x = 0; x < job.width; x++)
            totals[x] += weight * columns[x + d];
    }
    uint8_t *out = job.blurred + (size_t)y * (size_t)job.width;
    /* Vectors have no integer division. Below 2^24, dividing floats gives the same result. */
    const int half = job.weights / 2;
    for (int x = 0; x < job.width; x++)
        out[x] = (uint8_t)((float)(totals[x] + half) / (float)job.weights);
}

static void serial(be_call *call)
{
    const blur_job job = blur_job_of(call);
    for (int y = 0; y < job.height; y++)
        blur_row(job, y, call->host_scratch);
}

static void openmp(be_call *call)
{
    const blur_job job = blur_job_of(call);
    const size_t share = row_bytes(call);
#pragma omp parallel for
    for (int y = 0; y < job.height; y++)
        blur_row(job, y, (char *)call->host_scratch + (size_t)omp_get_thread_num() * share);
}

static const be_variant variants[] = {
    {.name = "serial",
     .backend = BE_SERIAL,
     .run = serial,
     .help = "a row at a time, in vectors",
     .describe = describe_cpu},
    {.name = "openmp",
     .backend = BE_OPENMP,
     .run = openmp,
     .help = "each thread takes its own rows",
     .describe = describe_cpu},
    {.name = "cuda",
     .backend = BE_CUDA,
     .run = BE_IF_CUDA(blur_cuda),
     .help = "each block takes one tile, in shared memory"},
};

BE_PLUGIN(.name = "blur", .help = "Example: blurs images read from files", .size_name = "pixels",
          BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe, .fill = fill)
