#include "plan/builds.h"

#include "base/limits.h"
#include "model/conditions.h"

static be_plugin_spec *open_build(be_catalogue *catalogue, const char *where, const char *typed,
                                  be_error *error)
{
    be_entry *const entry = be_catalogue_find_typed(catalogue, where, typed, error);
    if (!entry)
        return NULL;
    be_plugin_spec *const spec = be_catalogue_load(catalogue, entry);
    if (!spec) {
        be_error_set(error, "%s: %s", where, entry->fault);
        return NULL;
    }
    return be_hash_plugin(catalogue->arena, &spec->file, error) ? spec : NULL;
}

bool be_builds_open(be_catalogue *catalogue, const char *before, const char *after,
                    be_builds *builds, be_error *error)
{
    builds->before = open_build(catalogue, "the old build", before, error);
    builds->after = builds->before ? open_build(catalogue, "the new build", after, error) : NULL;
    if (!builds->after)
        return false;
    if (strcmp(builds->before->file.name, builds->after->file.name) != 0 ||
        strcmp(builds->before->extends, builds->after->extends) != 0)
        return be_error_set(error, "%s (%s) and %s (%s) are not two builds of one plugin", before,
                            builds->before->file.name, after, builds->after->file.name);
    be_catalogue_prefer(catalogue, builds->after);
    return true;
}

/* A variant that the old build lacks, or has in another form, gets no twin. */
static bool has_twin(const be_builds *builds, const be_entrant *entrant)
{
    const be_variant_spec *const then = be_spec_variant(builds->before, entrant->variant);
    const be_variant_spec *const now = be_spec_variant(builds->after, entrant->variant);
    return then && now && then->backend == now->backend && then->moves_data == now->moves_data;
}

static void add_twin(be_arena *arena, const be_builds *builds, be_benchmark *benchmark,
                     be_entrant twin, size_t of)
{
    twin.old_of = twin.variant;
    twin.variant = be_format(arena, "%s-old", twin.old_of);
    twin.unavailable = be_spec_variant(builds->before, twin.old_of)->unavailable;
    for (size_t p = 0; p < benchmark->problem_count; p++)
        benchmark->problems[p].unsupported[benchmark->entrant_count] =
            benchmark->problems[p].unsupported[of];
    benchmark->entrants[benchmark->entrant_count++] = twin;
}

static void *with_room(be_arena *arena, const void *items, size_t count, size_t size)
{
    void *const copy = be_alloc(arena, 2 * count, size);
    return items ? memcpy(copy, items, count * size) : copy;
}

/* The old build takes the new one's place among the plugins, so it is the workload if that was. */
static bool pair_section(be_arena *arena, const be_builds *builds, be_benchmark *benchmark,
                         size_t plugin, be_error *error)
{
    be_plugin_file moved = benchmark->plugins[plugin];
    moved.name = be_format(arena, "%.*s-new", BE_MAX_NAME_BYTES - 4, moved.name);
    *BE_PUSH(arena, benchmark->plugins, benchmark->plugin_count) = moved;
    benchmark->plugins[plugin] = builds->before->file;
    benchmark->refine = false; /* crossovers do not matter when two builds are compared */

    const size_t count = benchmark->entrant_count;
    const be_benchmark unpaired = *benchmark;
    benchmark->entrants = with_room(arena, benchmark->entrants, count, sizeof(be_entrant));
    for (be_problem *problem = benchmark->problems;
         problem < benchmark->problems + benchmark->problem_count; problem++)
        problem->unsupported = with_room(arena, problem->unsupported, count, sizeof(const char *));
    for (size_t e = 0; e < count; e++) {
        const be_entrant entrant = benchmark->entrants[e];
        if (entrant.plugin != plugin)
            continue;
        benchmark->entrants[e].plugin = benchmark->plugin_count - 1;
        if (!has_twin(builds, &entrant))
            continue;
        add_twin(arena, builds, benchmark, entrant, e);
        const char *const name = benchmark->entrants[benchmark->entrant_count - 1].variant;
        if (be_has_variant(&unpaired, name) || strlen(name) > BE_MAX_NAME_BYTES)
            return be_error_set(
                error,
                "[%s]: the old build's variant needs the name %s, which is taken or too long",
                benchmark->name, name);
    }
    return true;
}

bool be_builds_pair(be_arena *arena, const be_builds *builds, be_plan *plan, be_error *error)
{
    size_t kept = 0;
    size_t cells = 0;
    for (size_t b = 0; b < plan->benchmark_count; b++) {
        be_benchmark benchmark = plan->benchmarks[b];
        const size_t plugin = be_find_plugin(&benchmark, builds->after->file.name);
        if (plugin != BE_ABSENT && !pair_section(arena, builds, &benchmark, plugin, error))
            return false;
        if (!be_has_two_builds(&benchmark))
            continue;
        plan->benchmarks[kept++] = benchmark;
        cells += benchmark.size_count * benchmark.problem_count * benchmark.entrant_count;
        if (benchmark.entrant_count > BE_MAX_LIST || cells > BE_MAX_CELLS)
            return be_error_set(error, "[%s] has too many measurements to be run with two builds",
                                benchmark.name);
    }
    plan->benchmark_count = kept;
    return kept > 0 ||
           be_error_set(error, "no section of %s runs a variant that both builds of %s have",
                        plan->config, builds->after->file.name);
}
