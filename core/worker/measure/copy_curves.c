/* A curve must predict a timing, so each sample copies just as sample_gpu.c does. The host's
 * buffers have just been written, and so lie in the CPU's caches. Each gets a copy of its own, a
 * kernel runs between the copies, and one wait ends the call. For example:
 *
 *     kernel, wait                       12 us
 *     upload, kernel, wait               15 us
 *     upload, kernel, download, wait     21 us
 *
 * The upload then adds 3 us to a call, and the download 6 us. That includes the hand-overs between
 * the GPU's copy engines and its SMs, which a copy timed alone would leave out. */
#include "worker/measure/copy_curves.h"

#include "base/numbers.h"
#include "cpu/clock.h"
#include "cpu/memory.h"
#include "model/timing.h"

#include <assert.h>
#include <math.h>
#include <omp.h>

enum { SMALLEST = 256, MOST_SIZES = 64, MOST_BUFFERS = 3 };

/* The sizes are visited several times over, so that a short disturbance does not affect all samples
 * of one size. A hand-over costs a few microseconds more or less with the kernel's length, so each
 * visit has another. */
enum { VISITS = 3, MOST_SAMPLES = 11 };
static const uint32_t KERNEL_NANOSECONDS[VISITS] = {0, 3000, 6000};
static const double VISIT_SECONDS = 2e-3;

/* Noise must not make a copy seem free. */
static const double LEAST_SECONDS = 1e-7;

typedef struct copy_setup {
    const be_gpu *gpu;
    const be_timing_info *timing;
    const uint8_t *input;
    uint8_t *host, *device;
    size_t most_bytes, cache_bytes;
} copy_setup;

/* The call that is timed. Its buffers are all of one size. The first ones go up, and the last one
 * comes down. */
typedef struct call_shape {
    size_t bytes, buffers, uploads;
    uint32_t kernel_nanoseconds;
} call_shape;

static void restore(const copy_setup *with, size_t bytes)
{
#pragma omp parallel if (bytes > with->cache_bytes)
    be_copy_share(with->host, with->input, bytes);
    if (!with->timing->by_copier)
        return;
#pragma omp parallel
    {
#pragma omp barrier
    }
}

static void copy(const copy_setup *with, size_t bytes, size_t first, size_t count,
                 be_direction direction)
{
    be_transfer list[MOST_BUFFERS];
    assert(count <= MOST_BUFFERS && (first + count) * bytes <= with->most_bytes);
    for (size_t i = 0; i < count; i++) {
        uint8_t *const host = with->host + (first + i) * bytes;
        uint8_t *const device = with->device + (first + i) * bytes;
        list[i] = direction == BE_UPLOAD ? (be_transfer){device, host, bytes}
                                         : (be_transfer){host, device, bytes};
        if (!with->timing->by_copier)
            with->gpu->copy(list[i].to, list[i].from, bytes, direction);
    }
    if (with->timing->by_copier)
        with->gpu->stage(list, count, direction);
}

static double time_call(const copy_setup *with, const call_shape *call, bool uploads,
                        bool downloads)
{
    if (uploads)
        restore(with, call->bytes * call->buffers);
    const int64_t start = be_now();
    if (uploads)
        copy(with, call->bytes, 0, call->uploads, BE_UPLOAD);
    with->gpu->launch_idle_kernel(call->kernel_nanoseconds);
    if (downloads)
        copy(with, call->bytes, call->buffers - 1, 1, BE_DOWNLOAD);
    with->gpu->wait_device();
    return be_seconds_since(start);
}

static be_copy_time visit(const copy_setup *with, const call_shape *call)
{
    double whole[MOST_SAMPLES];
    double uploaded[MOST_SAMPLES];
    double bare[MOST_SAMPLES];
    size_t count = 0;
    for (double spent = 0; count < MOST_SAMPLES && spent < VISIT_SECONDS; count++) {
        bare[count] = time_call(with, call, false, false);
        uploaded[count] = time_call(with, call, true, false);
        spent += 2 * uploaded[count]; /* its whole call is to come */
    }
    /* These follow one another, as in a timing: a download leaves its mark on the caches. */
    time_call(with, call, true, true);
    for (size_t i = 0; i < count; i++)
        whole[i] = time_call(with, call, true, true);
    const double up = be_median(uploaded, count) - be_median(bare, count);
    const double down = be_median(whole, count) - be_median(uploaded, count);
    return (be_copy_time){call->bytes, fmax(up / (double)call->uploads, LEAST_SECONDS),
                          fmax(down, LEAST_SECONDS)};
}

/* Drivers change their method at powers of two, where a curve may jump. So the middle of the range
 * has a second size just above each. */
static size_t list_sizes(size_t most, size_t sizes[MOST_SIZES])
{
    enum { JUMPS_FROM = 16 << 10, JUMPS_TO = 2 << 20 };
    size_t count = 0;
    for (size_t bytes = SMALLEST; bytes <= most && count + 2 < MOST_SIZES; bytes *= 2) {
        sizes[count++] = bytes;
        if (bytes >= JUMPS_FROM && bytes <= JUMPS_TO && 2 * bytes <= most)
            sizes[count++] = bytes + bytes / 8;
    }
    return count;
}

static be_copy_curve measure_curve(be_arena *arena, const copy_setup *with, size_t buffers,
                                   size_t uploads)
{
    size_t sizes[MOST_SIZES];
    const size_t count = list_sizes(with->most_bytes / buffers, sizes);
    double up[MOST_SIZES][VISITS];
    double down[MOST_SIZES][VISITS];
    for (size_t v = 0; v < VISITS; v++)
        for (size_t s = 0; s < count; s++) {
            const be_copy_time took =
                visit(with, &(call_shape){sizes[s], buffers, uploads, KERNEL_NANOSECONDS[v]});
            up[s][v] = took.up;
            down[s][v] = took.down;
        }
    const be_copy_curve curve = {BE_NEW(arena, be_copy_time, count), count};
    for (size_t s = 0; s < count; s++)
        curve.times[s] =
            (be_copy_time){sizes[s], be_median(up[s], VISITS), be_median(down[s], VISITS)};
    return curve;
}

static void measure_link(be_arena *arena, const copy_setup *with, be_link *link)
{
    link->alone = measure_curve(arena, with, 1, 1);
    link->several = measure_curve(arena, with, MOST_BUFFERS, MOST_BUFFERS - 1);
}

/* Of the last few sizes only, since the time of a small copy is a difference of larger ones. */
static void raise_rates(be_link *link, const be_copy_curve *curve)
{
    enum { LAST_FEW = 3 };
    for (size_t s = curve->count - BE_MIN(curve->count, (size_t)LAST_FEW); s < curve->count; s++) {
        const be_copy_time *const time = &curve->times[s];
        link->up_bytes = fmax(link->up_bytes, (double)time->bytes / time->up);
        link->down_bytes = fmax(link->down_bytes, (double)time->bytes / time->down);
    }
}

void be_measure_copy_curves(be_arena *arena, const be_gpu *gpu, int threads, size_t cache_bytes,
                            uint8_t *memory, size_t bytes, be_ceilings *ceilings)
{
    /* Beyond 64 MiB the curves are straight. As much again holds the input that is restored. */
    const size_t most = BE_MIN(bytes / 4, (size_t)gpu->free_bytes() / 32);
    uint8_t *const device = most >= (size_t)SMALLEST * MOST_BUFFERS ? gpu->allocate(most) : NULL;
    if (!device)
        return;
    copy_setup with = {
        gpu, &be_timings[BE_TIMING_PAGEABLE], memory, memory + most, device, most, cache_bytes};
    omp_set_num_threads(threads);
#pragma omp parallel
    be_set_share(memory, 1, 2 * most);
    measure_link(arena, &with, &ceilings->pageable);
    with.timing = &be_timings[BE_TIMING_STAGED];
    if (gpu->open_copier())
        measure_link(arena, &with, &ceilings->staged);
    raise_rates(&ceilings->staged, &ceilings->staged.alone);
    raise_rates(&ceilings->staged, &ceilings->staged.several);
    with.timing = &be_timings[BE_TIMING_PINNED];
    with.host = gpu->pin(most);
    if (with.host) {
        measure_link(arena, &with, &ceilings->pinned);
        gpu->unpin(with.host);
    }
    gpu->release(device);
}
