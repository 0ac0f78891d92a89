/* A config, checked against the catalogue and with every default and list resolved. */
#pragma once

#include "base/text.h"
#include "model/plan.h"

typedef struct be_catalogue be_catalogue;

/* What the command line adds to a config. */
typedef struct be_overrides {
    be_words sets; /* "KEY=VALUE" */
    be_words only; /* section names */
} be_overrides;

/* Errors begin with the file and line, or the --set, that caused them. */
bool be_plan_make(be_arena *arena, const char *config, const be_overrides *overrides,
                  be_catalogue *catalogue, be_plan *plan, be_error *error);

/* For `harness report --set`: changes only what needs no new measurements. */
bool be_plan_restyle(be_arena *arena, be_plan *plan, const be_overrides *overrides,
                     be_error *error);

/* The form in results.jsonl. Reading trusts nothing in it. */
json_t *be_plan_to_json(const be_plan *plan);
bool be_plan_from_json(be_arena *arena, const json_t *json, be_plan *plan, be_error *error);
