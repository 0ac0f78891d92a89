#pragma once

#include "plan/spec.h"

/* The default, then every other choice or, of each allowed range, all values if they are few and
 * else the ends. */
be_words be_values_to_try(be_arena *arena, const be_param_spec *param);
