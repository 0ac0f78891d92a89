/* The lines of results.jsonl as JSON. docs/results.md describes the fields. */
#pragma once

#include "store/run.h"

enum { BE_RESULTS_FORMAT = 2 }; /* the latest that this release reads */

#define BE_JOINED_RUNS                                                                             \
    "a second run begins here. Keep each run in a file of its own, and give them all to "          \
    "`harness report`, which joins them"

/* The first line: the plan, the machine, and how the run was started. */
json_t *be_header_to_json(const be_run *run);
bool be_header_from_json(be_run *run, const json_t *json, be_error *error);

json_t *be_record_to_json(const be_plan *plan, const be_record *record);
bool be_record_from_json(be_arena *arena, const be_run *run, const json_t *json, be_record *record,
                         be_error *error);

json_t *be_judgement_to_json(const be_judgement *judgement);

json_t *be_apart_to_json(const be_benchmark *benchmark, const char *variant);

/* For a resumed run whose config has new keys of the kind BE_KEY_REPORT, such as its title. */
json_t *be_new_style_to_json(const be_plan *plan);

/* Adds any line but the first to the run. The writer and the reader both go through this, so a run
 * holds the very same numbers whether it was just measured or read back. */
bool be_run_take_line(be_run *run, const json_t *line, be_error *error);
