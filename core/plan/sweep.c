#include "plan/sweep.h"

#include "base/limits.h"
#include "base/numbers.h"

#include <assert.h>

/* The parameters that are swept together. */
typedef struct grid {
    be_values *axes; /* for each, the values that it takes */
    size_t count;
} grid;

/* Stops counting past the limit, and so cannot overflow. */
static size_t grid_size(grid sweep)
{
    size_t size = 1;
    for (size_t i = 0; i < sweep.count && size <= BE_MAX_LIST; i++)
        size *= sweep.axes[i].count;
    return size;
}

/* The last parameter changes fastest. */
static be_values grid_point(be_arena *arena, grid sweep, size_t index)
{
    be_value *const items = BE_NEW(arena, be_value, sweep.count);
    for (size_t i = sweep.count; i-- > 0;) {
        items[i] = sweep.axes[i].items[index % sweep.axes[i].count];
        index /= sweep.axes[i].count;
    }
    return be_values_make(arena, items, sweep.count);
}

static bool past_limit(const be_chosen_variants *chosen, uint64_t limit, const char *what,
                       be_error *error)
{
    return be_error_set(error, "%s: together, the lists go past the limit of %s %s",
                        chosen->scope->section->where, be_grouped(limit).text, what);
}

static bool is_settable(const be_chosen_variants *chosen, const be_param_spec *param)
{
    return be_family_sets(chosen->family, chosen->variants, chosen->variant_count, param);
}

static bool read_axis(const be_chosen_variants *chosen, const be_param_spec *param, be_values *axis,
                      be_error *error)
{
    const be_section *const section = chosen->scope->section;
    const be_setting *const setting = be_scope_find(chosen->scope, param->name);
    if (setting)
        return be_param_values(chosen->arena, param, setting, axis, error);
    if (!param->fallback) {
        be_error_set(error, "%s: [%s] needs \"%s\"%s%s", section->where, section->name, param->name,
                     *param->help ? ": " : "", param->help);
        return false;
    }
    const be_setting fallback = be_setting_default(chosen->arena, param->name, param->fallback,
                                                   chosen->scope->document->folder);
    return be_param_values(chosen->arena, param, &fallback, axis, error) ||
           be_error_set(error, "%s: %s", section->where, error->text);
}

static const char *hint_at_files(const be_plugin_spec *workload)
{
    bool has_path = false;
    for (size_t i = 0; i < workload->param_count; i++) {
        if (workload->params[i].sets_size)
            return ", or files that set them";
        has_path |= workload->params[i].kind == BE_PATH;
    }
    return has_path ? "; files set the sizes only if the plugin flags their parameter BE_SETS_SIZE"
                    : "";
}

static bool sizes_from_list(const be_chosen_variants *chosen, be_benchmark *benchmark,
                            be_error *error)
{
    const be_plugin_spec *const workload = chosen->plugins[0];
    const be_setting *const setting = be_scope_find(chosen->scope, "sizes");
    if (!setting && !*workload->sizes)
        return be_error_set(error, "%s: [%s] needs \"sizes\", such as 1k..1M%s",
                            chosen->scope->section->where, benchmark->name,
                            hint_at_files(workload));
    be_integers sizes = workload->default_sizes;
    const be_ranges allowed = be_allowed_sizes(chosen->arena, workload->allowed_sizes);
    if (setting && !be_setting_integers(chosen->arena, setting, allowed, &sizes, error))
        return false;
    benchmark->sizes = BE_NEW(chosen->arena, be_size, sizes.count);
    benchmark->size_count = sizes.count;
    for (size_t i = 0; i < sizes.count; i++)
        benchmark->sizes[i].size = (uint64_t)sizes.items[i];
    return true;
}

static bool sizes_from_files(const be_chosen_variants *chosen, const be_values *files,
                             be_benchmark *benchmark, be_error *error)
{
    const char *const name = files->items[0].name;
    const be_setting *const given = be_scope_find(chosen->scope, name);
    const be_setting *const sizes = be_scope_find(chosen->scope, "sizes");
    if (sizes && sizes->origin >= (given ? given->origin : BE_FROM_SECTION))
        return be_setting_fail(sizes, error,
                               "in [%s] the files of \"%s\" set the sizes: give one or the other",
                               benchmark->name, name);
    benchmark->sizes = BE_NEW(chosen->arena, be_size, files->count);
    benchmark->size_count = files->count;
    for (size_t i = 0; i < files->count; i++)
        benchmark->sizes[i].file = files->items[i];
    return true;
}

static bool make_sizes_and_problems(const be_chosen_variants *chosen, be_benchmark *benchmark,
                                    be_error *error)
{
    const be_plugin_spec *const workload = chosen->plugins[0];
    grid sweep = {0};
    for (size_t i = 0; i < workload->param_count; i++) {
        const be_param_spec *const param = &workload->params[i];
        be_values axis;
        if (param->per_variant || !is_settable(chosen, param))
            continue;
        if (!read_axis(chosen, param, &axis, error))
            return false;
        if (!param->sets_size || !axis.items[0].hash)
            *BE_PUSH(chosen->arena, sweep.axes, sweep.count) = axis;
        else if (!sizes_from_files(chosen, &axis, benchmark, error))
            return false;
    }
    if (!benchmark->sizes && !sizes_from_list(chosen, benchmark, error))
        return false;
    benchmark->problem_count = grid_size(sweep);
    if (benchmark->problem_count > BE_MAX_LIST)
        return past_limit(chosen, BE_MAX_LIST, "combinations of parameters", error);
    benchmark->problems = BE_NEW(chosen->arena, be_problem, benchmark->problem_count);
    for (size_t i = 0; i < benchmark->problem_count; i++)
        benchmark->problems[i].values = grid_point(chosen->arena, sweep, i);
    return true;
}

static bool is_tuned_by(const be_chosen_variants *chosen, const be_variant_spec *variant,
                        const be_param_spec *param)
{
    const be_param_spec *const own = be_spec_param(variant->plugin, param->name);
    return be_words_find(variant->params, param->name) >= 0 &&
           param == (own ? own : be_spec_param(chosen->plugins[0], param->name));
}

/* With no variant, reads every value that the config gives, so that a bad one is refused even
 * while no chosen variant needs it. */
static bool read_tunings(const be_chosen_variants *chosen, const be_variant_spec *variant,
                         grid *sweep, be_error *error)
{
    *sweep = (grid){0};
    for (size_t i = 0; i < chosen->plugin_count; i++)
        for (size_t p = 0; p < chosen->plugins[i]->param_count; p++) {
            const be_param_spec *const param = &chosen->plugins[i]->params[p];
            const bool wanted = variant ? is_tuned_by(chosen, variant, param)
                                        : be_scope_find(chosen->scope, param->name) != NULL;
            if (param->per_variant && wanted && is_settable(chosen, param) &&
                !read_axis(chosen, param, BE_PUSH(chosen->arena, sweep->axes, sweep->count), error))
                return false;
        }
    return true;
}

/* The `timings` key chooses among the GPU's alone. */
static bool read_timings(const be_chosen_variants *chosen, const be_variant_spec *variant,
                         be_words *timings, be_error *error)
{
    const be_setting *const setting = be_scope_find(chosen->scope, "timings");
    const be_words own = be_variant_timings(chosen->arena, variant);
    be_words all = {0};
    be_words named = {0};
    for (const be_timing_info *timing = be_timings; timing->name; timing++)
        be_words_add(chosen->arena, &all, timing->name);
    if (setting && !be_setting_choices(chosen->arena, setting, all, &named, error))
        return false;
    for (const be_timing_info *timing = be_timings; timing->name; timing++) {
        const bool wanted = setting ? be_words_find(named, timing->name) >= 0 : timing->by_default;
        if (be_words_find(own, timing->name) >= 0 && (wanted || !timing->on_gpu))
            be_words_add(chosen->arena, timings, timing->name);
    }
    assert(timings->count > 0 || setting);
    return timings->count > 0 ||
           be_setting_fail(setting, error, "none of these applies to \"%s\", which %shas only %s",
                           variant->name, variant->moves_data ? "moves its own data and so " : "",
                           be_words_join(chosen->arena, own));
}

static bool follows_threads(const be_variant_spec *variant, be_timing timing)
{
    return variant->uses_threads || be_timings[timing].by_copier;
}

static bool add_entrants(const be_chosen_variants *chosen, const be_variant_spec *variant,
                         be_integers threads, be_benchmark *benchmark, be_error *error)
{
    be_arena *const arena = chosen->arena;
    grid sweep;
    be_words timings = {0};
    if (!read_tunings(chosen, variant, &sweep, error) ||
        !read_timings(chosen, variant, &timings, error))
        return false;
    size_t threaded_timings = 0;
    for (size_t t = 0; t < timings.count; t++)
        threaded_timings += follows_threads(variant, be_timing_named(timings.items[t]));
    const size_t per_tuning = threaded_timings > 0 ? BE_MAX(threads.count, 1) : 1;
    const size_t count = grid_size(sweep) * per_tuning;
    const size_t added =
        count * threaded_timings + grid_size(sweep) * (timings.count - threaded_timings);
    if (benchmark->entrant_count + added > BE_MAX_LIST)
        return past_limit(chosen, BE_MAX_LIST, "combinations of variant, tuning and timing", error);

    be_entrant entrant = {.variant = variant->name,
                          .backend = variant->backend,
                          .unavailable = variant->unavailable,
                          .device_name = variant->device_name,
                          .program.words = variant->command};
    while (chosen->plugins[entrant.plugin] != variant->plugin)
        entrant.plugin++;
    assert(entrant.plugin < chosen->plugin_count);
    entrant.tensor_cores = variant->flags & BE_USES_TENSOR_CORES;
    entrant.hides = entrant.plugin > 0 && be_spec_variant(chosen->plugins[0], variant->name);
    for (size_t i = 0; i < count; i++) {
        const be_values tuning = grid_point(arena, sweep, i / per_tuning);
        for (size_t t = 0; t < timings.count; t++) {
            entrant.timing = be_timing_named(timings.items[t]);
            const bool threaded = threads.count > 0 && follows_threads(variant, entrant.timing);
            if (!threaded && i % per_tuning > 0)
                continue;
            entrant.threads = threaded ? (uint32_t)threads.items[i % per_tuning] : 0;
            entrant.tuning = threaded && threads.count > 1
                                 ? be_values_with_threads(arena, &tuning, entrant.threads)
                                 : tuning;
            *BE_PUSH(arena, benchmark->entrants, benchmark->entrant_count) = entrant;
        }
    }
    return true;
}

static bool make_entrants(const be_chosen_variants *chosen, be_benchmark *benchmark,
                          be_error *error)
{
    const be_setting *const setting = be_scope_find(chosen->scope, BE_THREADS);
    be_integers threads = {0};
    grid unused;
    if ((setting &&
         !be_setting_between(chosen->arena, setting, 1, BE_MAX_THREADS, &threads, error)) ||
        !read_tunings(chosen, NULL, &unused, error))
        return false;
    for (size_t i = 0; i < chosen->variant_count; i++)
        if (!add_entrants(chosen, chosen->variants[i], threads, benchmark, error))
            return false;
    return true;
}

/* Stored, so that a later reader can tell that a config only spelt out a default. */
static void note_defaults(const be_chosen_variants *chosen, be_values *defaults)
{
    for (size_t i = 0; i < chosen->plugin_count; i++)
        for (size_t p = 0; p < chosen->plugins[i]->param_count; p++) {
            const be_param_spec *const param = &chosen->plugins[i]->params[p];
            if (param->default_text && be_scope_find(chosen->scope, param->name) &&
                is_settable(chosen, param))
                *BE_PUSH(chosen->arena, defaults->items, defaults->count) =
                    be_default_value(param->name, param->default_text);
        }
}

bool be_sweep_lists(const be_chosen_variants *chosen, be_benchmark *benchmark, be_error *error)
{
    if (!make_sizes_and_problems(chosen, benchmark, error) ||
        !make_entrants(chosen, benchmark, error))
        return false;
    if (benchmark->size_count * benchmark->problem_count * benchmark->entrant_count >
        chosen->cells_left)
        return past_limit(chosen, BE_MAX_CELLS, "measurements in a plan", error);
    for (size_t p = 0; p < benchmark->problem_count; p++)
        benchmark->problems[p].unsupported =
            BE_NEW(chosen->arena, const char *, benchmark->entrant_count);
    for (size_t i = 1; i < chosen->plugin_count; i++)
        be_mark_unsupported(chosen->arena, chosen->plugins[i], chosen->plugins[0], i, benchmark);
    note_defaults(chosen, &benchmark->defaults);
    return true;
}
