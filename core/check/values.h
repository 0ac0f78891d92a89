#ifndef BE_CHECK_VALUES_H
#define BE_CHECK_VALUES_H

#include "plan/spec.h"

/* The default, then every other choice or the ends of each allowed range. */
be_words be_values_to_try(be_arena *arena, const be_param_spec *param);

#endif
