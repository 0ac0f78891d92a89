/* What `harness check` tries: a plan made from a plugin's declarations in place of a config. */
#pragma once

#include "plan/plan.h"
#include "plan/spec.h"

typedef enum be_case_kind {
    BE_CASE_SIZES,   /* many sizes and seeds, at the first choices that a variant takes */
    BE_CASE_CHOICES, /* a few sizes, at each combination of the problem's choices */
    BE_CASE_EDGE     /* a few sizes, with one number or one tuning away from its default */
} be_case_kind;

/* Goes with the benchmark of the same index. Each lists every choice, the defaults first. */
typedef struct be_case {
    be_case_kind kind;
    const char *tuning; /* if set, only the variants that follow this key take part */
} be_case;

typedef struct be_agenda {
    const be_plugin_spec *plugin;
    const be_variant_spec **variants;
    size_t variant_count;
    be_plan plan; /* its config is the plugin, as the user named it */
    be_case *cases;
    bool sizes_given; /* then none is too large */
} be_agenda;

/* What `overrides` sets stays as it is set. */
bool be_agenda_make(be_arena *arena, const char *plugin, const be_overrides *overrides,
                    be_catalogue *catalogue, be_agenda *agenda, be_error *error);

bool be_case_concerns(const be_case *self, const be_variant_spec *variant);
