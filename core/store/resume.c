#include "store/resume.h"

#include "base/arena.h"
#include "base/json.h"

#include <string.h>

static bool same_member(const json_t *a, const json_t *b, const char *key)
{
    const json_t *const first = json_object_get(a, key);
    const json_t *const second = json_object_get(b, key);
    return first == second || json_equal(first, second);
}

static const char *gpu_name(const json_t *machine)
{
    const char *const name =
        be_text_in(json_array_get(json_object_get(machine, "gpus"), 0), "name");
    return name[0] ? name : "no GPU";
}

/* The same kind of hardware will do, since a cluster may requeue a job on another node. */
static bool same_machine(const json_t *stored, const json_t *current, be_error *error)
{
    if (same_member(stored, current, "cpu") && same_member(stored, current, "threads") &&
        strcmp(gpu_name(stored), gpu_name(current)) == 0)
        return same_member(stored, current, "openmp") ||
               be_error_set(error, "the OMP_ settings have changed");
    return be_error_set(error,
                        "the machine has changed, from %s (%.0f threads) and %s to %s (%.0f "
                        "threads) and %s",
                        be_text_in(stored, "cpu"), be_number_in(stored, "threads"),
                        gpu_name(stored), be_text_in(current, "cpu"),
                        be_number_in(current, "threads"), gpu_name(current));
}

static bool same_benchmark(const json_t *stored, json_t *current, be_error *error)
{
    const json_t *const plugins = json_object_get(current, "plugins");
    for (size_t i = 0; i < json_array_size(plugins); i++) {
        const json_t *const now = json_array_get(plugins, i);
        const json_t *const then = json_array_get(json_object_get(stored, "plugins"), i);
        if (same_member(then, now, "name") && !same_member(then, now, "hash"))
            return be_error_set(error, "the plugin %s has changed", be_text_in(now, "path"));
    }
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach(current, key, value) {
        if (!same_member(stored, current, key))
            return be_error_set(error, "the config has changed: \"%s\" of [%s]", key,
                                be_text_in(current, "name"));
    }
    return json_equal(stored, current) ||
           be_error_set(error, "the config has changed in [%s]", be_text_in(current, "name"));
}

bool be_may_resume(const json_t *stored, const json_t *current, be_error *error)
{
    if (!same_member(stored, current, "format"))
        return be_error_set(error, "it is not a run in this release's format");
    if (!same_member(stored, current, "version"))
        return be_error_set(error, "Breakeven %s began it, and another release may time otherwise",
                            be_text_in(stored, "version"));
    const json_t *const then = json_object_get(json_object_get(stored, "plan"), "benchmarks");
    const json_t *const now = json_object_get(json_object_get(current, "plan"), "benchmarks");
    if (json_array_size(then) != json_array_size(now))
        return be_error_set(error, "the config has changed: the run had %zu sections, not %zu",
                            json_array_size(then), json_array_size(now));
    for (size_t i = 0; i < json_array_size(now); i++)
        if (!same_benchmark(json_array_get(then, i), json_array_get(now, i), error))
            return false;
    return same_machine(json_object_get(stored, "machine"), json_object_get(current, "machine"),
                        error);
}
