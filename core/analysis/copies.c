#include "analysis/copies.h"

#include <assert.h>
#include <math.h>

/* Ordinary memory passes through pinned buffers, and the CPU fills one while the link empties
 * another. At the start of a copy only one of the two can work, for about this many bytes. */
static const double UNOVERLAPPED_BYTES = 1 << 20;

static double seconds_of(const be_copy_time *time, bool up)
{
    return up ? time->up : time->down;
}

double be_copy_seconds(const be_copy_curve *curve, double bytes, bool up)
{
    assert(curve->count > 0);
    const be_copy_time *const last = &curve->times[curve->count - 1];
    if (bytes <= (double)curve->times->bytes)
        return seconds_of(curve->times, up);
    if (bytes >= (double)last->bytes)
        return seconds_of(last, up) * bytes / (double)last->bytes;
    const be_copy_time *above = curve->times + 1;
    while ((double)above->bytes < bytes)
        above++;
    const be_copy_time *const below = above - 1;
    const double share = (bytes - (double)below->bytes) / (double)(above->bytes - below->bytes);
    return (1 - share) * seconds_of(below, up) + share * seconds_of(above, up);
}

/* The copies that one call makes in one direction. */
typedef struct leg {
    const be_ceilings *ceilings;
    const be_link *link;
    const be_copy_curve *curve;
    bool pinned, up;
    be_buffer_sizes sizes;
    double total; /* stands for the only buffer, if there are no sizes */
} leg;

static leg leg_of(const be_ceilings *ceilings, const be_sweep *sweep, size_t point, size_t entrant,
                  bool up)
{
    const be_call_work *const work = &sweep->points[point].work;
    const be_cell *const cell = &sweep->points[point].cells[entrant];
    const be_timing timing = sweep->benchmark->entrants[entrant].timing;
    const be_link *const link = be_link_of(ceilings, timing);
    const bool several = cell->uploads.count > 1 || cell->downloads.count > 1 ||
                         work->working_set >= work->upload_bytes + work->download_bytes;
    return (leg){.ceilings = ceilings,
                 .link = link,
                 .curve = several && link->several.count > 0 ? &link->several : &link->alone,
                 .pinned = be_timings[timing].data == BE_IN_PINNED_MEMORY,
                 .up = up,
                 .sizes = up ? cell->uploads : cell->downloads,
                 .total = up ? work->upload_bytes : work->download_bytes};
}

static size_t buffer_count(const leg *way)
{
    if (way->sizes.count > 0)
        return way->sizes.count;
    return way->total > 0 ? 1 : 0;
}

static double buffer_bytes(const leg *way, size_t buffer)
{
    return way->sizes.count > 0 ? (double)way->sizes.bytes[buffer] : way->total;
}

static double rate_of(const be_link *link, bool up)
{
    return up ? link->up_bytes : link->down_bytes;
}

static double buffer_seconds(const leg *way, double bytes)
{
    if (way->curve->count > 0)
        return be_copy_seconds(way->curve, bytes, way->up);
    const be_link *const known =
        rate_of(way->link, way->up) > 0 ? way->link : &way->ceilings->pinned;
    return way->ceilings->launch_and_wait_seconds / 2 + bytes / rate_of(known, way->up);
}

static double leg_seconds(leg way)
{
    double seconds = 0;
    for (size_t b = 0; b < buffer_count(&way); b++)
        seconds += buffer_seconds(&way, buffer_bytes(&way, b));
    return seconds;
}

be_copy_times be_model_copies(const be_ceilings *ceilings, const be_sweep *sweep, size_t point,
                              size_t entrant)
{
    return (be_copy_times){leg_seconds(leg_of(ceilings, sweep, point, entrant, true)),
                           leg_seconds(leg_of(ceilings, sweep, point, entrant, false))};
}

/* A pinned copy is all latency and link. From ordinary memory, the slower of the CPU and the link
 * sets the pace: a copy at 9 GB/s hardly notices a link of 12 GB/s, but on one of 3 GB/s it takes
 * three times as long. */
static double seconds_on_link(const leg *way, size_t buffer, double scale, double speed)
{
    const double bytes = buffer_bytes(way, buffer);
    const double unoverlapped = way->pinned ? bytes : fmin(bytes, UNOVERLAPPED_BYTES);
    const double own_speed = rate_of(&way->ceilings->pinned, way->up);
    const double at_own_pace =
        scale * buffer_seconds(way, bytes) + unoverlapped / speed - unoverlapped / own_speed;
    const double at_links_pace = fmin(scale, 1) * buffer_seconds(way, 0) + bytes / speed;
    return way->pinned ? at_own_pace : fmax(at_own_pace, at_links_pace);
}

static double change_in_leg(leg way, double scale, double speed)
{
    const double own_speed = rate_of(&way.ceilings->pinned, way.up);
    double change = 0;
    for (size_t b = 0; b < buffer_count(&way); b++)
        change +=
            seconds_on_link(&way, b, scale, speed) - seconds_on_link(&way, b, scale, own_speed);
    return change;
}

be_copy_times be_change_in_copies(const be_ceilings *ceilings, const be_sweep *sweep, size_t point,
                                  size_t entrant, double measured, double speed)
{
    assert(ceilings->pinned.up_bytes > 0 && ceilings->pinned.down_bytes > 0 && speed > 0);
    const be_copy_times model = be_model_copies(ceilings, sweep, point, entrant);
    const double modelled = model.up + model.down;
    const double scale = modelled > 0 ? fmax(measured, 0) / modelled : 0;
    return (be_copy_times){
        change_in_leg(leg_of(ceilings, sweep, point, entrant, true), scale, speed),
        change_in_leg(leg_of(ceilings, sweep, point, entrant, false), scale, speed)};
}
