#include "compare/shift.h"

#include "base/arena.h"
#include "base/numbers.h"

#include <math.h>

static const double joint_risk = 0.05;

/* The standard deviation of what differs between two runs and is the same in all passes of each,
 * so that their spread cannot show it. */
static const double drift = 0.01;

/* The same for two builds in one run. Each file's pages lie elsewhere in the caches, in all passes.
 */
static const double placement = 0.005;

/* A pass this many times the median lost its core, and says nothing of the code. */
static const double stalled = 3;

double be_joint_width(size_t count)
{
    double low = 0;
    double high = 16;
    while (high - low > 1e-6) {
        const double middle = (low + high) / 2;
        const double risk = erfc(middle / sqrt(2)) * (double)count;
        if (risk > joint_risk)
            low = middle;
        else
            high = middle;
    }
    return high;
}

/* Student's quantile from the normal one, by Wallace's approximation. That is too large, most of
 * all with few degrees of freedom, so it errs towards "unsure". */
static double student(double normal, double freedom)
{
    const double scaled = normal * (8 * freedom + 3) / (8 * freedom + 1);
    return sqrt(freedom * expm1(scaled * scaled / freedom));
}

/* Not be_median(), which averages the middle two: if half of the passes stalled, one of those is a
 * stall. */
static double lower_median(double *room, const double *times, size_t passes)
{
    size_t count = 0;
    for (size_t pass = 0; pass < passes; pass++)
        if (!isnan(times[pass]))
            room[count++] = times[pass];
    be_sort_doubles(room, count);
    return count > 0 ? room[(count - 1) / 2] : 0;
}

/* A stall only ever raises a time. But it lowers a ratio of the new time to the old, if it is the
 * old build that stalls. */
typedef enum quantity { TIMES, RATIOS } quantity;

/* Writes them in ascending order, and returns how many. */
static size_t sound_logarithms(be_times times, quantity of, double *logs)
{
    const double median = lower_median(logs, times.items, times.count);
    const double least = of == RATIOS ? median / stalled : 0;
    const double most = median * stalled;
    const double unit_limit =
        times.control ? stalled * lower_median(logs, times.control, times.count) : 1;
    size_t count = 0;
    for (size_t pass = 0; pass < times.count; pass++) {
        const double unit = times.control ? times.control[pass] : 1;
        if (times.items[pass] >= least && times.items[pass] <= most && unit <= unit_limit)
            logs[count++] = log(times.items[pass] / unit);
    }
    be_sort_doubles(logs, count);
    return count;
}

static size_t timed_passes(be_times times)
{
    size_t count = 0;
    for (size_t pass = 0; pass < times.count; pass++)
        if (!isnan(times.items[pass]) && !(times.control && isnan(times.control[pass])))
            count++;
    return count;
}

/* The mean of the middle half of the logarithms, and its variance after Yuen. */
typedef struct centre {
    double mean, variance;
    size_t passes, kept;
    bool gives_interval;
} centre;

static centre centre_of(be_times times, quantity of)
{
    be_arena arena = {0};
    double *const logs = BE_NEW(&arena, double, times.count);
    centre found = {.passes = sound_logarithms(times, of, logs)};
    const size_t first = found.passes / 4;
    found.kept = found.passes - 2 * first;
    double clamped_mean = 0;
    double squares = 0;
    for (size_t i = 0; i < found.passes; i++) {
        const size_t clamped = BE_MIN(BE_MAX(i, first), first + found.kept - 1);
        const double step = logs[clamped] - clamped_mean;
        clamped_mean += step / (double)(i + 1);
        squares += step * (logs[clamped] - clamped_mean);
        if (clamped == i)
            found.mean += logs[i] / (double)found.kept;
    }
    found.variance = found.kept > 1 ? squares / (double)(found.kept * (found.kept - 1)) : 0;
    /* A stalled pass counts here, or one stall would leave a run of 3 passes with no verdict. The
     * interval then comes from the other two, and Student's quantile allows for so few. */
    found.gives_interval = timed_passes(times) >= BE_PASSES_FOR_SHIFT && found.kept > 1;
    be_arena_free(&arena);
    return found;
}

be_estimate be_shift(be_times before, be_times after, double width)
{
    const centre from = centre_of(before, TIMES);
    const centre to = centre_of(after, TIMES);
    const size_t passes = BE_MIN(from.passes, to.passes);
    const double shift = passes > 0 ? to.mean - from.mean : (double)NAN;
    double margin = (double)NAN;
    if (from.gives_interval && to.gives_interval) {
        const double freedom = 2 * (double)(BE_MIN(from.kept, to.kept) - 1);
        margin = hypot(student(width, freedom) * sqrt(from.variance + to.variance), width * drift);
    }
    return (be_estimate){exp(shift), exp(shift - margin), exp(shift + margin), (uint32_t)passes};
}

be_estimate be_paired_shift(const double *ratios, size_t count, double width)
{
    const centre shift = centre_of((be_times){ratios, count, NULL}, RATIOS);
    if (shift.passes == 0)
        return (be_estimate){(double)NAN, (double)NAN, (double)NAN, 0};
    double margin = (double)NAN;
    if (shift.gives_interval)
        margin = hypot(student(width, (double)(shift.kept - 1)) * sqrt(shift.variance),
                       width * placement);
    return (be_estimate){exp(shift.mean), exp(shift.mean - margin), exp(shift.mean + margin),
                         (uint32_t)shift.passes};
}
