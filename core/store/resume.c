#include "store/writer.h"

/* The stored lines refer to labels, so those must be the same as well as the values. */
static bool spelt_alike(const be_values *a, const be_values *b)
{
    return strcmp(a->label, b->label) == 0 && be_same_values(a, b);
}

/* Which of the lists that make up a benchmark has changed, or NULL. */
static const char *changed_list(const be_benchmark *then, const be_benchmark *now)
{
    bool same = then->size_count == now->size_count;
    for (size_t s = 0; same && s < now->size_count; s++)
        same = then->sizes[s].size == now->sizes[s].size;
    if (!same)
        return "the sizes";
    same = then->problem_count == now->problem_count;
    for (size_t p = 0; same && p < now->problem_count; p++)
        same = spelt_alike(&then->problems[p].values, &now->problems[p].values);
    if (!same)
        return "the parameters";
    same = then->entrant_count == now->entrant_count;
    for (size_t e = 0; same && e < now->entrant_count; e++)
        same = strcmp(then->entrants[e].variant, now->entrants[e].variant) == 0 &&
               then->entrants[e].timing == now->entrants[e].timing &&
               spelt_alike(&then->entrants[e].tuning, &now->entrants[e].tuning);
    return same ? NULL : "the variants, their tunings or their timings";
}

bool be_may_resume(const be_run *stored, const be_run *current, be_error *error)
{
    if (strcmp(stored->version, current->version) != 0)
        return be_error_set(error,
                            "Breakeven %s began it, and different releases may measure differently",
                            stored->version);
    if (stored->plan.benchmark_count != current->plan.benchmark_count)
        return be_error_set(error, "the config has changed: the run had %zu sections, not %zu",
                            stored->plan.benchmark_count, current->plan.benchmark_count);
    for (size_t b = 0; b < current->plan.benchmark_count; b++) {
        const be_conditions then = {&stored->machine, &stored->plan.benchmarks[b]};
        const be_conditions now = {&current->machine, &current->plan.benchmarks[b]};
        if (strcmp(then.benchmark->name, now.benchmark->name) != 0)
            return be_error_set(error, "the config has changed: [%s] was [%s]", now.benchmark->name,
                                then.benchmark->name);
        const char *change = be_conditions_differ(current->arena, then, now, BE_EVERY_ASPECT);
        if (!change)
            change = changed_list(then.benchmark, now.benchmark);
        if (change)
            return be_error_set(error, "this has changed for [%s]: %s", now.benchmark->name,
                                change);
    }
    return true;
}
