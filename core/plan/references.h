/* The keys whose values name variants, timings or parameters. They are checked against the
 * benchmark alone, so that a stored run can take new ones without loading any plugin. */
#pragma once

#include "config/setting.h"
#include "model/keys.h"

typedef struct be_key_input {
    be_arena *arena;
    const be_key *key;
    const be_setting *setting;
    const char *text; /* the setting as one line, unless it holds free text */
    be_benchmark *benchmark;
    void *member; /* the key's, in that benchmark */
    be_error *error;
} be_key_input;

#define BE_REFUSE(in, ...) be_setting_fail((in)->setting, (in)->error, __VA_ARGS__)

bool be_read_variant(const be_key_input *in);
bool be_read_headline(const be_key_input *in);
bool be_read_x_axis(const be_key_input *in);
bool be_read_series(const be_key_input *in);
bool be_read_relative_to(const be_key_input *in);
bool be_read_timings(const be_key_input *in);
bool be_read_expectations(const be_key_input *in);

/* In the config's order. */
be_words be_benchmark_variants(be_arena *arena, const be_benchmark *benchmark);
