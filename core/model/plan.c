#include "model/plan.h"

const char *const be_param_kind_names[] = {"integer", "real", "choice", "path", NULL};
const char *const be_rate_names[] = {"elements", "bytes", "flops", NULL};
const char *const be_chart_format_names[] = {"png", "svg", "pdf", NULL};

bool be_has_two_builds(const be_benchmark *benchmark)
{
    for (size_t e = 0; e < benchmark->entrant_count; e++)
        if (benchmark->entrants[e].old_of)
            return true;
    return false;
}

bool be_has_plugins(const be_plan *plan)
{
    for (size_t b = 0; b < plan->benchmark_count; b++)
        if (!be_runs_programs(&plan->benchmarks[b]))
            return true;
    return false;
}

bool be_uses_cuda(const be_benchmark *benchmark)
{
    for (size_t e = 0; e < benchmark->entrant_count; e++)
        if (be_backends[benchmark->entrants[e].backend].is_cuda)
            return true;
    return false;
}

bool be_has_variant(const be_benchmark *benchmark, const char *variant)
{
    for (size_t e = 0; variant && e < benchmark->entrant_count; e++)
        if (strcmp(benchmark->entrants[e].variant, variant) == 0)
            return true;
    return false;
}

const be_values *be_values_at(const be_benchmark *benchmark, size_t index)
{
    if (index < benchmark->problem_count)
        return &benchmark->problems[index].values;
    index -= benchmark->problem_count;
    return index < benchmark->entrant_count ? &benchmark->entrants[index].tuning : NULL;
}

static bool same_but_for_threads(const be_entrant *a, const be_entrant *b)
{
    return strcmp(a->variant, b->variant) == 0 && be_same_values(&a->tuning, &b->tuning);
}

bool be_same_code(const be_entrant *a, const be_entrant *b)
{
    return (a->threads == b->threads || a->threads == 0 || b->threads == 0) &&
           same_but_for_threads(a, b);
}

size_t be_entrant_under(const be_benchmark *benchmark, size_t entrant, be_timing timing)
{
    /* The timings and thread counts of one variant and tuning stand next to each other. */
    const be_entrant *const all = benchmark->entrants;
    if (all[entrant].timing == timing)
        return entrant;
    size_t e = entrant;
    while (e > 0 && same_but_for_threads(&all[e - 1], &all[entrant]))
        e--;
    for (; e < benchmark->entrant_count && same_but_for_threads(&all[e], &all[entrant]); e++)
        if (all[e].timing == timing && be_same_code(&all[e], &all[entrant]))
            return e;
    return BE_ABSENT;
}

const be_value *be_file_of_size(const be_benchmark *benchmark, uint64_t size)
{
    for (size_t i = 0; i < benchmark->size_count; i++)
        if (benchmark->sizes[i].file.name && benchmark->sizes[i].size == size)
            return &benchmark->sizes[i].file;
    return NULL;
}

be_ranges be_allowed_sizes(be_arena *arena, const char *text)
{
    be_ranges ranges = {0};
    be_error unused;
    if (!text)
        *BE_PUSH(arena, ranges.items, ranges.count) =
            (be_range){.text = "1 or more", .first = 1, .last = INT64_MAX};
    else if (!be_parse_ranges(arena, text, 0, &ranges, &unused))
        return (be_ranges){0};
    for (size_t i = 0; i < ranges.count; i++)
        if (ranges.items[i].first < 1)
            return (be_ranges){0};
    return ranges;
}
