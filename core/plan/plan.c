#include "plan/plan.h"

#include "base/files.h"
#include "base/limits.h"
#include "plan/benchmark.h"
#include "plan/keys.h"

typedef struct planner {
    be_arena *arena;
    be_catalogue *catalogue;
    be_document document;
    be_section sets;
    be_family *families; /* per section; one that --only leaves out has no members */
} planner;

static be_scope scope_of(const planner *plan, size_t section)
{
    return (be_scope){&plan->document, &plan->document.sections[section], &plan->sets};
}

static bool open_families(planner *plan, const char *config, be_words only, be_error *error)
{
    be_words names = {0};
    for (size_t i = 0; i < plan->document.section_count; i++)
        be_words_add(plan->arena, &names, plan->document.sections[i].name);
    for (size_t i = 0; i < only.count; i++)
        if (be_words_find(names, only.items[i]) < 0)
            return be_error_set(error, "--only %s: %s has no such section%s; it has: %s",
                                be_excerpt(plan->arena, only.items[i]), config,
                                be_suggestion(plan->arena, only.items[i], names),
                                be_words_join(plan->arena, names));
    plan->families = BE_NEW(plan->arena, be_family, names.count);
    for (size_t i = 0; i < names.count; i++) {
        const be_scope scope = scope_of(plan, i);
        if ((only.count == 0 || be_words_find(only, names.items[i]) >= 0) &&
            !be_scope_open_family(&scope, plan->catalogue, &plan->families[i], error))
            return false;
    }
    return true;
}

/* Looks for extensions only if no loaded plugin has the parameter. */
static bool any_has_param(be_family *families, size_t count, const char *name)
{
    for (int round = 0; round < 2; round++)
        for (be_family *family = families; family < families + count; family++) {
            if (round > 0 && family->count > 0)
                be_family_complete(family);
            for (size_t i = 0; i < family->count; i++)
                if (be_spec_param(family->members[i], name))
                    return true;
        }
    return false;
}

/* A key in [global] may be meant for a section that --only leaves out, and whose plugin may not
 * even be installed. */
static bool may_serve_other_section(const planner *plan, const char *name)
{
    for (size_t i = 0; i < plan->document.section_count; i++) {
        const be_scope scope = scope_of(plan, i);
        be_family family;
        be_error absent;
        if (plan->families[i].count == 0 &&
            (!be_scope_open_family(&scope, plan->catalogue, &family, &absent) ||
             any_has_param(&family, 1, name)))
            return true;
    }
    return false;
}

static bool refuse_key(be_arena *arena, const be_setting *setting, const be_family *families,
                       size_t count, be_error *error)
{
    be_words known = be_key_names(arena, ~0U);
    const size_t ours = known.count;
    for (const be_family *family = families; family < families + count; family++)
        for (size_t i = 0; i < family->count; i++)
            for (size_t p = 0; p < family->members[i]->param_count; p++)
                be_words_add_new(arena, &known, family->members[i]->params[p].name);
    const be_words params = {known.items + ours, known.count - ours};
    be_error_set(error, "%s: unknown key \"%s\"%s", setting->lines.items[0].where,
                 be_excerpt(arena, setting->key), be_suggestion(arena, setting->key, known));
    if (params.count > 0)
        be_error_set(error, "%s; the parameters here are: %s", error->text,
                     be_words_join(arena, params));
    return false;
}

static bool check_keys_known(const planner *plan, const be_section *section, be_family *families,
                             size_t count, be_error *error)
{
    for (size_t i = 0; i < section->setting_count; i++) {
        const be_setting *const setting = &section->settings[i];
        if (!be_key_find(setting->key) && !any_has_param(families, count, setting->key) &&
            !(setting->origin == BE_FROM_GLOBAL && may_serve_other_section(plan, setting->key)))
            return refuse_key(plan->arena, setting, families, count, error);
    }
    return true;
}

/* Comes before any value is read, so that `sizse` is called a typo and not a lack of sizes. */
static bool check_all_keys_known(const planner *plan, be_error *error)
{
    const size_t count = plan->document.section_count;
    for (size_t i = 0; i < count; i++)
        if (plan->families[i].count > 0 &&
            !check_keys_known(plan, &plan->document.sections[i], &plan->families[i], 1, error))
            return false;
    return check_keys_known(plan, &plan->document.global, plan->families, count, error) &&
           check_keys_known(plan, &plan->sets, plan->families, count, error);
}

bool be_plan_make(be_arena *arena, const char *config, const be_overrides *overrides,
                  be_catalogue *catalogue, be_plan *plan, be_error *error)
{
    *plan = (be_plan){.config = be_strdup(arena, config)};
    planner work = {.arena = arena, .catalogue = catalogue};
    if (!be_sets_read(arena, overrides->sets, &work.sets, error) ||
        !be_document_read(arena, config, &work.document, error) ||
        !open_families(&work, config, overrides->only, error) ||
        !check_all_keys_known(&work, error))
        return false;
    if (be_is_python_file(config))
        work.document.sections[0].name = work.families[0].members[0]->file.name;
    plan->sizes_overridden = be_section_find(&work.sets, "sizes") != NULL;
    size_t cells_left = BE_MAX_CELLS;
    for (size_t i = 0; i < work.document.section_count; i++) {
        if (work.families[i].count == 0)
            continue;
        const be_scope scope = scope_of(&work, i);
        be_benchmark *const made = BE_PUSH(arena, plan->benchmarks, plan->benchmark_count);
        if (!be_benchmark_make(arena, &scope, &work.families[i], cells_left, made, error))
            return false;
        cells_left -= made->size_count * made->problem_count * made->entrant_count;
    }
    return true;
}

static bool choose_shown(be_arena *arena, be_plan *plan, const be_setting *setting, be_error *error)
{
    be_words known = {0};
    for (size_t b = 0; b < plan->benchmark_count; b++)
        for (size_t e = 0; e < plan->benchmarks[b].entrant_count; e++)
            be_words_add_new(arena, &known, plan->benchmarks[b].entrants[e].variant);
    be_words chosen;
    if (!be_setting_choices(arena, setting, known, &chosen, error))
        return false;
    plan->shown = chosen.items;
    plan->shown_count = chosen.count;
    return true;
}

bool be_plan_restyle(be_arena *arena, be_plan *plan, const be_overrides *overrides, be_error *error)
{
    be_section sets;
    if (!be_sets_read(arena, overrides->sets, &sets, error))
        return false;
    be_words styles = be_key_names(arena, BE_KEY_REPORT);
    be_words_add(arena, &styles, "variants");
    for (size_t i = 0; i < sets.setting_count; i++) {
        const be_setting *const set = &sets.settings[i];
        if (be_words_find(styles, set->key) < 0)
            return be_setting_fail(set, error, "\"%s\"%s needs a new run; a report can change: %s",
                                   be_excerpt(arena, set->key),
                                   be_suggestion(arena, set->key, styles),
                                   be_words_join(arena, styles));
    }
    for (const be_key *key = be_keys; key->name; key++) {
        const be_setting *const setting = be_section_find(&sets, key->name);
        if (!setting || key->kind != BE_KEY_REPORT)
            continue;
        bool applied = false; /* A benchmark that lacks what the setting names is left alone. */
        for (size_t i = 0; i < plan->benchmark_count; i++)
            applied |= be_key_set(arena, key, setting, &plan->benchmarks[i], error);
        if (!applied)
            return false;
    }
    const be_setting *const variants = be_section_find(&sets, "variants");
    return !variants || choose_shown(arena, plan, variants, error);
}
