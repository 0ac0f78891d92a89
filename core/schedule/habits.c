/* The pilot's findings about a variant, put together over the sizes of a sweep. */
#include "schedule/schedule.h"

#include "base/numbers.h"

/* A habit that shows at one size is assumed at all of them: a variant that warms up once in a
 * process does so at the pilot's first size, but at any size in a later pass. Only the period
 * and the steady time belong to one size. */
be_habits be_habits_at(const be_sweep *sweep, size_t entrant, uint64_t size, uint32_t pass)
{
    be_habits habits = {0};
    for (size_t p = 0; p < sweep->point_count; p++) {
        const be_habits *const found = &sweep->points[p].cells[entrant].habits;
        const bool here = sweep->points[p].size == size;
        habits.remembers |= found->remembers;
        habits.spins |= found->spins;
        habits.warm_up_calls = BE_MAX(habits.warm_up_calls, found->warm_up_calls);
        if (pass != BE_PILOT) /* whose visits are shared by all variants */
            habits.own_threads |= found->own_threads;
        if (here || pass == BE_PILOT) /* which is told how long a period to look for */
            habits.period = BE_MAX(habits.period, found->period);
        if (here)
            habits.steady_seconds = found->steady_seconds;
    }
    return habits;
}
