/* From a setting to the values of a plugin's parameter. */
#pragma once

#include "config/setting.h"
#include "model/plan.h"

typedef struct be_param_spec {
    const char *name, *help;
    const char *fallback;     /* NULL if a value must be given */
    const char *default_text; /* the same in standard form; NULL for a path */
    const char *allowed;      /* as declared; "" for anything */
    be_param_kind kind;
    uint32_t flags;
    bool per_variant, sets_size;
    be_words choices;
    be_ranges integers;
    double least, most; /* of a real */
} be_param_spec;

/* Fills in the typed form of `allowed`, and tries the default against it. */
bool be_param_prepare(be_arena *arena, be_param_spec *param, be_error *error);

/* At least one value, none twice. */
bool be_param_values(be_arena *arena, const be_param_spec *param, const be_setting *setting,
                     be_values *values, be_error *error);

/* For a number or a choice in standard form. */
bool be_param_allows(const be_param_spec *param, const char *text);
