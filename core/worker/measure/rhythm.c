/* Calls whose time depends on how many came before them. A tuner may try four slow candidates
 * before it settles, and a visit of 4 ms would time nothing else. Or every fifth call may tidy up
 * for 1.5 ms while the others take 60 us, and the median would say 60 us where a call costs 360.
 * Both show in a series of calls on one input. */
#include "worker/measure/habits.h"

#include "base/names.h"
#include "base/numbers.h"
#include "cpu/clock.h"

#include <math.h>

enum { MOST_CALLS = 4096, THOROUGH_CALLS = 2048, USUAL_CALLS = 256 };
static const double MOST_SECONDS = 0.25;

/* A run of one pass that asks for shorter turns than the usual 4 ms gets a shorter series too. */
enum { MOST_QUICK_TURNS = 64 };

/* Slow calls matter once they add this share to the mean. */
static const double NOTABLE_SHARE = 0.15;

typedef struct series {
    double *seconds;
    double *running; /* the same, less any time for which the calling thread had no CPU */
    size_t count;
} series;

static bool is_first_series(const be_instance *instance)
{
    static be_arena arena;
    static be_names seen;
    const size_t known = seen.count;
    const char *const name =
        be_format(&arena, "%s %s", instance->plugin->plugin.name, instance->variant->name);
    return be_names_add(&arena, &seen, name) == known;
}

/* Every series lasts for a few turns, or for USUAL_CALLS if that is less. It goes on until it has
 * `wanted` calls. A `thorough` one also fills those turns however short the calls are, and goes on
 * while a single call stands out, which may be one of a long period. */
static series take_series(be_verifier *verifier, be_entrant_state *entrant, size_t wanted,
                          bool thorough)
{
    enum { TURNS = 3 };
    be_job *const job = verifier->job;
    series calls = {BE_NEW(job->arena, double, MOST_CALLS), BE_NEW(job->arena, double, MOST_CALLS),
                    0};
    const double turn = entrant->request->seconds;
    const double limit =
        job->request->quick ? fmin(MOST_SECONDS, MOST_QUICK_TURNS * turn) : MOST_SECONDS;
    const int64_t start = be_now();
    double longest = 0;
    double sum = 0;
    while (calls.count < MOST_CALLS && !job->failed) {
        const double end = be_seconds_since(start) + entrant->latest;
        const bool in_turns = end < TURNS * turn && (thorough || calls.count < USUAL_CALLS);
        const bool wants_more = calls.count < wanted || (thorough && longest > NOTABLE_SHARE * sum);
        if (!in_turns && !(wants_more && end < limit))
            break;
        const int64_t before = be_now();
        const double cpu_before = be_own_cpu_seconds();
        const double seconds = be_extra_call(verifier, entrant, 0, NULL);
        const double cpu = be_own_cpu_seconds() - cpu_before;
        const double running = fmax(0, seconds - fmax(0, be_seconds_since(before) - cpu));
        calls.seconds[calls.count] = seconds;
        calls.running[calls.count++] = running;
        longest = fmax(longest, running);
        sum += running;
    }
    return calls;
}

static double quantile(be_arena *arena, const double *values, size_t count, double share)
{
    double *const sorted = memcpy(BE_NEW(arena, double, count), values, count * sizeof *values);
    be_sort_doubles(sorted, count);
    return sorted[(size_t)(share * (double)(count - 1))];
}

/* The median of five calls from `first` on, or of as many as a short series allows. */
static double level_at(const series *calls, size_t first)
{
    enum { WINDOW = 5 };
    double window[WINDOW];
    const size_t count = BE_MIN((size_t)WINDOW, calls->count - first);
    memcpy(window, calls->seconds + first, count * sizeof *window);
    be_sort_doubles(window, count);
    return window[count / 2];
}

/* How many calls came before it reached its steady level. 0 if they took under `least_seconds`. */
static size_t count_warm_up(const series *calls, double steady, double least_seconds)
{
    static const double STILL_SLOW = 1.5;
    size_t count = 0;
    double spent = 0;
    while (fmax(calls->seconds[count], level_at(calls, count)) > STILL_SLOW * steady &&
           count + 1 < calls->count)
        spent += calls->seconds[count++];
    return spent > least_seconds ? count : 0;
}

/* A call this long, once in every period, adds a notable share to the mean. */
static double slow_call(double usual, size_t period)
{
    static const double NOISE_SECONDS = 2e-6;
    return usual * (1 + NOTABLE_SHARE * (double)period) + NOISE_SECONDS;
}

/* Whether the calls that are due to be slow are, and few others. Other work on the machine can have
 * a rhythm too, but one of time and not of calls, so pauses of random length upset it. */
static bool keeps_rhythm(be_verifier *verifier, be_entrant_state *entrant, size_t period,
                         size_t next_slow, double slow)
{
    enum { PERIODS = 8, MOST_STRAYS_IN = 5 };
    static const double LONGEST_PAUSE_SECONDS = 1e-3;
    size_t strays = 0;
    for (size_t call = 0; call <= next_slow + (PERIODS - 1) * period; call++) {
        const bool is_slow = be_extra_call(verifier, entrant, 0, NULL) > slow;
        if (call % period != next_slow) {
            strays += is_slow;
            continue;
        }
        if (!is_slow)
            return false;
        const double pause = LONGEST_PAUSE_SECONDS * be_uniform(period, call);
        for (const int64_t start = be_now(); be_seconds_since(start) < pause;)
            continue;
    }
    return strays * MOST_STRAYS_IN <= PERIODS * (period - 1);
}

/* The shortest of the calls `phase`, `phase + period` and so on, or 0 if one of them is not slow.
 */
static double shortest_if_slow(series calls, size_t phase, size_t period, double slow)
{
    double shortest = HUGE_VAL;
    for (size_t call = phase; call < calls.count; call += period) {
        if (calls.seconds[call] <= slow)
            return 0;
        shortest = fmin(shortest, calls.seconds[call]);
    }
    return shortest;
}

/* The least n for which every n-th call is slow, or 0. Only the first guess is put to the test. */
static size_t find_period(be_verifier *verifier, be_entrant_state *entrant, series calls)
{
    enum { FEWEST_PERIODS = 3 };
    const double usual = quantile(verifier->job->arena, calls.seconds, calls.count, 0.4);
    for (size_t period = 2; period * FEWEST_PERIODS <= calls.count; period++) {
        const double slow = slow_call(usual, period);
        double slowest = 0;
        size_t next_slow = 0;
        for (size_t phase = 0; phase < period; phase++) {
            const double seconds = shortest_if_slow(calls, phase, period, slow);
            if (seconds > slowest) {
                slowest = seconds;
                next_slow = (phase + period - calls.count % period) % period;
            }
        }
        if (slowest == 0)
            continue;
        /* A chore of 3 ms may leave the caches cold, so that the next call takes 10 us, not 1 us.
         * That call must not pass for a chore, so the test's limit lies well above `slow`. */
        const double limit = sqrt(slow * slowest);
        return keeps_rhythm(verifier, entrant, period, next_slow, limit) ? period : 0;
    }
    return 0;
}

/* For slow calls that come at random: the length of a series that holds several of them, or 0. It
 * uses CPU time, which works only for a variant that waits for no other thread. */
static size_t find_stretch(be_arena *arena, series calls)
{
    enum { FEWEST_CALLS = 24, FEWEST_SLOW = 4 };
    static const double INTERRUPT_SECONDS = 50e-6;
    if (calls.count < FEWEST_CALLS)
        return 0;
    const double usual = quantile(arena, calls.seconds, calls.count, 0.5);
    size_t slow = 0;
    double excess = 0;
    for (size_t i = 0; i < calls.count; i++)
        if (calls.running[i] > 3 * usual + INTERRUPT_SECONDS) {
            slow++;
            excess += calls.running[i] - usual;
        }
    if (slow < FEWEST_SLOW || excess < 2 * NOTABLE_SHARE * usual * (double)calls.count)
        return 0;
    size_t stretch = 1;
    while (stretch * slow < FEWEST_SLOW * calls.count)
        stretch *= 2;
    return stretch;
}

double be_find_rhythm(be_verifier *verifier, be_entrant_state *entrant)
{
    enum { SPARE_CALLS = 8 };
    be_arena *const arena = verifier->job->arena;
    be_instance *const instance = entrant->instance;
    be_habits *const habits = &instance->habits;
    /* What is done once in a process shows only at the first size. At the others, the habits come
     * from the smaller sizes, and say how far to look. A GPU variant's timings share its inputs, so
     * even a long call is repeated once. */
    const bool thorough = is_first_series(instance);
    size_t wanted = be_on_gpu(instance) ? 1 : 0;
    if (thorough)
        wanted = verifier->job->request->quick ? USUAL_CALLS : THOROUGH_CALLS;
    if (habits->warm_up_calls || habits->period)
        wanted = BE_MAX(wanted, 2 * habits->warm_up_calls + 4 * habits->period + SPARE_CALLS);
    habits->warm_up_calls = habits->period = 0;
    habits->steady_seconds = 0;
    const double waited = be_seconds_without_cpu(instance);
    series calls = take_series(verifier, entrant, wanted, thorough);
    if (calls.count == 0)
        return 0;

    double steady = HUGE_VAL;
    for (size_t i = 0; i == 0 || i + 2 < calls.count; i++)
        steady = fmin(steady, level_at(&calls, i));
    /* Slow first calls do not change a visit's median if they take under half of the visit. The
     * time for which a team's threads waited for a CPU does not count either. */
    const double without_cpu =
        be_is_threaded(instance) ? fmax(0, be_seconds_without_cpu(instance) - waited) : 0;
    const size_t warm_up =
        count_warm_up(&calls, steady, entrant->request->seconds / 2 + 2 * without_cpu);
    if (warm_up > 0)
        habits->warm_up_calls = (uint32_t)(instance->calls - calls.count + warm_up);
    habits->steady_seconds = steady;

    /* If the machine happens to be faster near the end of the series, nearly all of it looks like
     * a warm-up. The few calls that remain could show no period, so at least half are searched. */
    const size_t first = BE_MIN(warm_up, calls.count / 2);
    calls = (series){calls.seconds + first, calls.running + first, calls.count - first};
    size_t period = find_period(verifier, entrant, calls);
    if (period == 0 && be_backends[instance->variant->backend].one_thread &&
        find_stretch(arena, calls) > 0)
        period = find_stretch(arena, take_series(verifier, entrant, 2 * calls.count, false));
    habits->period = (uint32_t)period;
    return steady;
}
