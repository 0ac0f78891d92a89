/* From a setting to a key's member of a benchmark, as the key's row in model/keys.c describes. */
#pragma once

#include "config/setting.h"
#include "model/keys.h"

/* The benchmark must have its problems and entrants. A failure leaves it as it was. */
bool be_key_set(be_arena *arena, const be_key *key, const be_setting *setting,
                be_benchmark *benchmark, be_error *error);

/* Does nothing for a key whose default is not a constant. */
void be_key_set_default(be_arena *arena, const be_key *key, be_benchmark *benchmark);

be_words be_key_names(be_arena *arena, unsigned kinds);
