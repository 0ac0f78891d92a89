/* The pilot's findings about a variant, put together over the sizes of a sweep. */
#include "schedule/schedule.h"

#include "base/numbers.h"

/* The pilot is told how long a warm-up and a period the next smaller size had, so that it looks as
 * far again. It is told nothing of threads, since its visits are shared by all variants. */
static be_habits hints_for_pilot(const be_sweep *sweep, size_t entrant, uint64_t size)
{
    be_habits hints = {0};
    for (size_t p = 0; p < sweep->point_count && sweep->points[p].size < size; p++)
        if (sweep->points[p].cells[entrant].seen)
            hints = sweep->points[p].cells[entrant].habits;
    hints.own_threads = hints.only_team = false;
    return hints;
}

/* A habit that shows at one size is assumed at all of them: a variant that warms up once in a
 * process does so at the pilot's first size, but at any size in a later pass. Only the period,
 * the steady time and `only_team` belong to one size. */
be_habits be_habits_at(const be_sweep *sweep, size_t entrant, uint64_t size, uint32_t pass)
{
    if (pass == BE_PILOT)
        return hints_for_pilot(sweep, entrant, size);
    be_habits habits = {0};
    for (size_t p = 0; p < sweep->point_count; p++) {
        const be_cell *const cell = &sweep->points[p].cells[entrant];
        const be_habits *const found = &cell->habits;
        habits.remembers |= found->remembers;
        habits.own_threads |= found->own_threads;
        habits.spins |= found->spins;
        habits.warm_up_calls = BE_MAX(habits.warm_up_calls, found->warm_up_calls);
        if (sweep->points[p].size != size || !cell->seen)
            continue;
        habits.only_team = found->only_team;
        habits.period = found->period;
        habits.steady_seconds = found->steady_seconds;
        if (found->steady_seconds == 0 && cell->medians[BE_PILOT] > 0) /* too long to repeat */
            habits.steady_seconds = cell->medians[BE_PILOT];
    }
    return habits;
}
