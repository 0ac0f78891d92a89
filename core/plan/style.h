/* The keys that change only how results are shown. They are checked against the benchmark alone,
 * so that a stored run can take new ones with no plugin at hand. */
#ifndef BE_PLAN_STYLE_H
#define BE_PLAN_STYLE_H

#include "plan/keys.h"

be_key_setter be_set_title, be_set_baseline, be_set_headline;
be_key_setter be_set_chart_formats, be_set_chart_x, be_set_chart_series, be_set_chart_relative_to,
    be_set_chart_font, be_set_chart_width, be_set_chart_height;

be_words be_chart_formats_of(be_arena *arena, uint32_t formats);

/* In the config's order. */
be_words be_benchmark_variants(be_arena *arena, const be_benchmark *benchmark);

/* Finds a word among the known ones, which the error calls `what`, and gives it their spelling. */
bool be_pick(be_arena *arena, const be_setting *setting, const char *typed, be_words known,
             const char *what, const char **picked, be_error *error);
bool be_pick_variant(be_arena *arena, const be_setting *setting, const char *typed,
                     const be_benchmark *benchmark, const char **picked, be_error *error);

#endif
