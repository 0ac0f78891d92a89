#include "check/agenda.h"

#include "plan/benchmark.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Most sizes are just above or below the usual widths of vectors, warps, blocks and tiles. Some are
 * round, for workloads that take no others. */
#define MANY_SIZES                                                                                 \
    "1, 2, 3, 7, 31, 32, 33, 64, 127, 257, 513, 1000, 1024, 4096, 4097, 16411, 65537, 262147, "    \
    "1048583"
#define FEW_SIZES "1, 2, 33, 64, 130, 1000, 4097, 33333"

/* No calls are long here, so a hang need not take a run's whole minute to show. */
#define TIMEOUT "20s"

/* One thread, an odd number, and more threads than the smallest sizes have elements. */
#define THREADS "1, 3, 8"

/* The config keys that a check accepts. */
static const char *const KEYS[] = {"sizes",   "variants",  "threads",
                                   "seed",    "tolerance", "tolerance.element",
                                   "timeout", "device",    NULL};

/* Larger values of a parameter are not tried, since it may be a count of steps that takes hours. */
enum { LARGEST_EDGE = 4096 };

typedef struct builder {
    be_arena *arena;
    be_agenda *agenda;
    be_family family;
    be_section sets;
    be_document document; /* its global section holds what all cases share */
    size_t case_count;
} builder;

static void put(const builder *self, be_section *section, const char *key, const char *text)
{
    *BE_PUSH(self->arena, section->settings, section->setting_count) = be_setting_make(
        self->arena, key, (be_line){self->agenda->plan.config, text}, BE_FROM_GLOBAL, ".");
}

static bool is_set(const builder *self, const char *key)
{
    return be_section_find(&self->sets, key) != NULL;
}

bool be_case_concerns(const be_case *self, const be_variant_spec *variant)
{
    if (self->tuning && strcmp(self->tuning, "threads") == 0)
        return variant->uses_threads;
    return !self->tuning || be_words_find(variant->params, self->tuning) >= 0;
}

static bool choose_variants(builder *self, be_error *error)
{
    be_agenda *const agenda = self->agenda;
    const be_setting *const given = be_section_find(&self->sets, "variants");
    be_words names = {0};
    if (given && !be_setting_names(self->arena, given, &names, error))
        return false;
    self->family.closed = !given;
    for (size_t i = 0; !given && i < agenda->plugin->variant_count; i++)
        be_words_add(self->arena, &names, agenda->plugin->variants[i].name);
    for (size_t i = 0; i < names.count; i++) {
        const be_variant_spec *const variant =
            be_family_variant(&self->family, names.items[i], error);
        if (!variant)
            return false;
        *BE_PUSH(self->arena, agenda->variants, agenda->variant_count) = variant;
    }
    put(self, &self->document.global, "variants", be_words_join(self->arena, names));
    return true;
}

static bool is_in_use(const builder *self, const char *tuning)
{
    for (size_t i = 0; i < self->agenda->variant_count; i++)
        if (be_case_concerns(&(be_case){.tuning = tuning}, self->agenda->variants[i]))
            return true;
    return false;
}

static bool is_open(const builder *self, const be_param_spec *param)
{
    return !is_set(self, param->name) &&
           be_family_sets(&self->family, self->agenda->variants, self->agenda->variant_count,
                          param) &&
           (!param->per_variant || is_in_use(self, param->name));
}

static bool check_sets(const builder *self, be_error *error)
{
    be_words known = be_words_of(self->arena, KEYS);
    for (size_t m = 0; m < self->family.count; m++)
        for (size_t p = 0; p < self->family.members[m]->param_count; p++)
            be_words_add(self->arena, &known, self->family.members[m]->params[p].name);
    for (size_t i = 0; i < self->sets.setting_count; i++) {
        const be_setting *const set = &self->sets.settings[i];
        if (be_words_find(known, set->key) < 0)
            return be_setting_fail(set, error, "\"%s\"%s is not one of a check's keys: %s",
                                   be_excerpt(self->arena, set->key),
                                   be_suggestion(self->arena, set->key, known),
                                   be_words_join(self->arena, known));
    }
    return true;
}

static bool has_value(const builder *self, const be_param_spec *param, be_error *error)
{
    return param->fallback || param->kind == BE_CHOICE || !is_open(self, param) ||
           be_error_set(error, "\"%s\"%s%s%s has no default: add --set %s=%s", param->name,
                        *param->help ? " (" : "", param->help, *param->help ? ")" : "", param->name,
                        param->kind == BE_PATH ? "FILE" : "NUMBER");
}

/* Each of our sizes moves to the nearest that the workload allows. It may decline them all even so,
 * but it takes its own. */
static const char *sizes_for(const builder *self, be_case_kind kind)
{
    be_arena *const arena = self->arena;
    const be_plugin_spec *const workload = self->family.members[0];
    const be_ranges allowed = be_allowed_sizes(arena, workload->allowed_sizes);
    const be_words ours = be_words_split(arena, kind == BE_CASE_SIZES ? MANY_SIZES : FEW_SIZES);
    be_integers sizes = {0};
    for (size_t i = 0; i < ours.count; i++)
        be_integers_add(arena, &sizes, be_ranges_nearest(allowed, strtod(ours.items[i], NULL)));
    if (workload->default_sizes.count > 0)
        be_integers_add(arena, &sizes, workload->default_sizes.items[0]);
    return be_words_join(arena, (be_words){sizes.texts.items, sizes.count});
}

/* `key` may be NULL. */
static bool add_case(builder *self, be_case kind, const char *key, const char *values,
                     be_error *error)
{
    be_plan *const plan = &self->agenda->plan;
    be_section section = {.name = self->agenda->plugin->file.name, .where = plan->config};
    put(self, &section, "sizes", sizes_for(self, kind.kind));
    if (key)
        put(self, &section, key, values);
    *BE_PUSH(self->arena, self->agenda->cases, self->case_count) = kind;
    return be_benchmark_make(self->arena, &(be_scope){&self->document, &section, &self->sets},
                             &self->family, SIZE_MAX,
                             BE_PUSH(self->arena, plan->benchmarks, plan->benchmark_count), error);
}

/* All values of an allowed range if they are few, and else its ends. */
static be_integers pick_from(be_arena *arena, be_range range)
{
    enum { FEW_VALUES = 12 };
    be_integers all = {0};
    be_error unused;
    if (range.stride == BE_STRIDE_UNSTATED)
        range = (be_range){range.text, range.first, range.last, 1, BE_STRIDE_ADD};
    if (range.stride == BE_STRIDE_ADD) /* there may be too many to list */
        range.last -=
            (int64_t)(((uint64_t)range.last - (uint64_t)range.first) % (uint64_t)range.step);
    be_range_expand(arena, &range, &all, &unused);
    if (all.count > FEW_VALUES) {
        all.items[1] = range.stride == BE_STRIDE_ADD ? range.last : all.items[all.count - 1];
        all.count = 2;
    }
    return all;
}

/* The default comes first. */
static be_words values_to_try(be_arena *arena, const be_param_spec *param)
{
    be_words values = {0};
    if (param->default_text)
        be_words_add(arena, &values, param->default_text);
    for (size_t i = 0; i < param->choices.count; i++)
        be_words_add_new(arena, &values, param->choices.items[i]);
    const int64_t largest = param->per_variant ? INT64_MAX : LARGEST_EDGE;
    for (size_t i = 0; *param->allowed && i < param->integers.count; i++) {
        const be_integers picked = pick_from(arena, param->integers.items[i]);
        for (size_t p = 0; p < picked.count; p++)
            if (picked.items[p] >= -largest && picked.items[p] <= largest)
                be_words_add_new(arena, &values, be_format(arena, "%" PRId64, picked.items[p]));
    }
    const double ends[] = {param->least, param->most};
    for (size_t e = 0; param->kind == BE_REAL && e < BE_COUNT(ends); e++)
        if (fabs(ends[e]) <= (double)largest)
            be_words_add_new(arena, &values, be_real_text(arena, ends[e]));
    return values;
}

static bool list_choices(builder *self, const be_param_spec *param, be_error *error)
{
    if (param->kind != BE_CHOICE || !is_open(self, param))
        return has_value(self, param, error);
    const be_words values = values_to_try(self->arena, param);
    if (!param->per_variant)
        put(self, &self->document.global, param->name, be_words_join(self->arena, values));
    else if (!param->fallback)
        put(self, &self->document.global, param->name, values.items[0]);
    return true;
}

static bool add_edges(builder *self, const be_param_spec *param, be_error *error)
{
    if (!is_open(self, param) || param->kind == BE_PATH ||
        (param->kind == BE_CHOICE && !param->per_variant))
        return true;
    const be_case edge = {BE_CASE_EDGE, param->per_variant ? param->name : NULL};
    const be_words values = values_to_try(self->arena, param);
    for (size_t i = 1; i < values.count; i++)
        if (!add_case(self, edge, param->name, values.items[i], error))
            return false;
    return true;
}

static bool for_each_param(builder *self,
                           bool (*step)(builder *self, const be_param_spec *param, be_error *error),
                           be_error *error)
{
    for (size_t m = 0; m < self->family.count; m++)
        for (size_t p = 0; p < self->family.members[m]->param_count; p++)
            if (!step(self, &self->family.members[m]->params[p], error))
                return false;
    return true;
}

static bool add_cases(builder *self, be_error *error)
{
    put(self, &self->document.global, "timeout", TIMEOUT);
    put(self, &self->document.global, "timings", "resident, pinned, staged, pageable");
    if (!for_each_param(self, list_choices, error) ||
        !add_case(self, (be_case){.kind = BE_CASE_SIZES}, NULL, NULL, error) ||
        !add_case(self, (be_case){.kind = BE_CASE_CHOICES}, NULL, NULL, error) ||
        !for_each_param(self, add_edges, error))
        return false;
    if (is_set(self, "threads") || !is_in_use(self, "threads"))
        return true;
    return add_case(self, (be_case){BE_CASE_EDGE, "threads"}, "threads", THREADS, error);
}

bool be_agenda_make(be_arena *arena, const char *plugin, const be_overrides *overrides,
                    be_catalogue *catalogue, be_agenda *agenda, be_error *error)
{
    *agenda = (be_agenda){.plan.config = plugin};
    builder self = {.arena = arena, .agenda = agenda, .document.folder = "."};
    be_entry *const entry = be_catalogue_find_typed(catalogue, "check", plugin, error);
    if (!entry || !be_family_open(catalogue, entry, &self.family, error) ||
        !be_sets_read(arena, overrides->sets, &self.sets, error))
        return false;
    agenda->plugin = self.family.members[self.family.named];
    agenda->sizes_given = is_set(&self, "sizes");
    return choose_variants(&self, error) && check_sets(&self, error) && add_cases(&self, error);
}
