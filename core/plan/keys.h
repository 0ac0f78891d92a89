/* The one table of config keys, behind parsing, --set, suggestions and --help. */
#ifndef BE_PLAN_KEYS_H
#define BE_PLAN_KEYS_H

#include "config/setting.h"
#include "plan/plan.h"

typedef bool be_key_setter(be_arena *arena, const be_setting *setting, be_benchmark *benchmark,
                           be_error *error);

typedef enum be_key_role {
    BE_KEY_MEASURES, /* changing it needs a new run */
    BE_KEY_STYLES,
    BE_KEY_REFERS /* styles, by naming a variant or a parameter that --set may take away */
} be_key_role;

typedef struct be_key {
    const char *name;
    /* Runs once the benchmark has its problems and entrants. NULL for the keys that shape those. */
    be_key_setter *set;
    be_key_role role;
    const char *fallback; /* the default as a config would spell it, if it is a constant */
    const char *help;
} be_key;

/* Ends with a NULL name. */
extern const be_key be_keys[];

/* NULL if the name is none of ours, and so may be a parameter's. */
const be_key *be_key_find(const char *name);

be_words be_key_names(be_arena *arena);

#endif
