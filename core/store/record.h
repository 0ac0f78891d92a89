/* A record as JSON. docs/results.md describes the fields. */
#ifndef BE_STORE_RECORD_H
#define BE_STORE_RECORD_H

#include "store/run.h"

/* The outcome: all but the fields that say what was measured, which a worker does not know. */
json_t *be_outcome_to_json(const be_record *record);
bool be_outcome_from_json(be_arena *arena, const json_t *json, be_record *record, be_error *error);

json_t *be_record_to_json(const be_plan *plan, const be_record *record);

/* The record's texts point into `json`. */
bool be_record_from_json(be_arena *arena, const be_run *run, const json_t *json, be_record *record,
                         be_error *error);

#endif
