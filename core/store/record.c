#include "store/record.h"

#include "base/json.h"
#include "base/numbers.h"

#include <math.h>

/* Whole numbers, so that the rounding of measured times leaves them alone. */
static json_t *amount(double value)
{
    return value >= 0 && value < (double)INT64_MAX ? json_integer(llround(value)) : json_integer(0);
}

/* Rounded as it will be written, so that the JSON holds what a reader of the file will get. */
static json_t *measured(double seconds)
{
    return json_real(be_significant(seconds, BE_MEASURED_DIGITS));
}

static json_t *work_to_json(const be_workload *work)
{
    return json_pack("{so so so so so so so*}", "elements", amount(work->elements), "bytes",
                     amount(work->bytes), "flops", amount(work->flops), "upload",
                     amount(work->upload_bytes), "download", amount(work->download_bytes),
                     "working_set", amount(work->working_set), "f64",
                     work->double_precision ? json_true() : NULL);
}

static json_t *spans_to_json(const be_record *record)
{
    json_t *const spans = record->span_count ? json_array() : NULL;
    for (size_t i = 0; i < record->span_count; i++) {
        const be_span *const span = &record->spans[i];
        json_array_append_new(spans, json_pack("[o s o o]", be_json_text(span->label), span->lane,
                                               measured(span->start), measured(span->end)));
    }
    return spans;
}

json_t *be_outcome_to_json(const be_record *record)
{
    json_t *const json = json_pack("{ss so*}", "status", be_status_names[record->status], "note",
                                   record->note[0] ? be_json_text(record->note) : NULL);
    if (record->status != BE_STATUS_OK)
        return json;
    json_t *const samples = json_array();
    for (size_t i = 0; i < record->sample_count; i++)
        json_array_append_new(samples, measured(record->samples[i]));
    json_object_update_new(
        json,
        json_pack("{so sI ss so sb so so so* so* so*}", "samples", samples, "batch",
                  (json_int_t)record->batch, "check", be_check_names[record->check], "work",
                  work_to_json(&record->work), "fits_cache", record->fits_cache, "spent",
                  measured(record->spent), "elapsed", measured(record->elapsed), "pinned_bytes",
                  record->pinned_bytes ? amount((double)record->pinned_bytes) : NULL, "gpu_mhz",
                  record->gpu_mhz > 0 ? amount(record->gpu_mhz) : NULL, "spans",
                  spans_to_json(record)));
    return json;
}

/* From a femtosecond to thirty years, so that no ratio of two overflows. */
static bool is_a_time(double seconds)
{
    return seconds >= 1e-15 && seconds <= 1e9;
}

static bool samples_from_json(be_arena *arena, const json_t *samples, be_record *record)
{
    record->sample_count = json_array_size(samples);
    record->samples = BE_NEW(arena, double, record->sample_count);
    for (size_t i = 0; i < record->sample_count; i++) {
        record->samples[i] = json_number_value(json_array_get(samples, i));
        if (!is_a_time(record->samples[i]))
            return false;
    }
    return record->sample_count > 0;
}

static bool spans_from_json(be_arena *arena, const json_t *spans, be_record *record)
{
    record->span_count = json_array_size(spans);
    record->spans = BE_NEW(arena, be_span, record->span_count);
    for (size_t i = 0; i < record->span_count; i++) {
        be_span *const span = &record->spans[i];
        if (json_unpack(json_array_get(spans, i), "[s s F F]", &span->label, &span->lane,
                        &span->start, &span->end) != 0)
            return false;
    }
    return true;
}

bool be_outcome_from_json(be_arena *arena, const json_t *json, be_record *record, be_error *error)
{
    const int status = be_term_index(be_status_names, be_text_in(json, "status"));
    if (status < 0)
        return be_error_set(error, "unknown status \"%s\"", be_text_in(json, "status"));
    record->status = (be_status)status;
    record->note = be_text_in(json, "note");
    if (record->status != BE_STATUS_OK)
        return true;

    const int check = be_term_index(be_check_names, be_text_in(json, "check"));
    if (check <= BE_CHECK_NONE)
        return be_error_set(error, "a time that no check vouches for");
    if (!samples_from_json(arena, json_object_get(json, "samples"), record))
        return be_error_set(error, "\"samples\" is not a list of times");
    if (!spans_from_json(arena, json_object_get(json, "spans"), record))
        return be_error_set(error, "\"spans\" is not a list of spans");
    const json_t *const work = json_object_get(json, "work");
    record->work = (be_workload){be_number_in(work, "elements"),
                                 be_number_in(work, "bytes"),
                                 be_number_in(work, "flops"),
                                 be_number_in(work, "upload"),
                                 be_number_in(work, "download"),
                                 be_number_in(work, "working_set"),
                                 json_is_true(json_object_get(work, "f64"))};
    record->check = (be_check)check;
    record->batch = (uint32_t)be_count_in(json, "batch");
    record->fits_cache = json_is_true(json_object_get(json, "fits_cache"));
    record->spent = be_number_in(json, "spent");
    record->elapsed = be_number_in(json, "elapsed");
    record->pinned_bytes = be_count_in(json, "pinned_bytes");
    record->gpu_mhz = be_number_in(json, "gpu_mhz");
    return true;
}

json_t *be_record_to_json(const be_plan *plan, const be_record *record)
{
    const be_benchmark *const benchmark = &plan->benchmarks[record->benchmark];
    const be_entrant *const entrant = &benchmark->entrants[record->entrant];
    json_t *const json = json_pack(
        "{ss ss ss sI ss ss ss sI}", "type", "measurement", "benchmark", benchmark->name, "problem",
        benchmark->problems[record->problem].values.label, "size", (json_int_t)record->size,
        "variant", entrant->variant, "tuning", entrant->tuning.label, "timing",
        be_timing_names[entrant->timing], "pass", (json_int_t)record->pass);
    json_object_update_new(json, be_outcome_to_json(record));
    return json;
}

bool be_record_from_json(be_arena *arena, const be_run *run, const json_t *json, be_record *record,
                         be_error *error)
{
    const be_sweep *const sweep =
        be_run_find(run, be_text_in(json, "benchmark"), be_text_in(json, "problem"));
    if (!sweep)
        return be_error_set(error, "the benchmark or its parameters are not in the run's plan");
    const int timing = be_term_index(be_timing_names, be_text_in(json, "timing"));
    const be_entrant named = {.variant = be_text_in(json, "variant"),
                              .tuning.label = be_text_in(json, "tuning"),
                              .timing = timing < 0 ? BE_TIMING_COUNT : (be_timing)timing};
    *record = (be_record){.benchmark = sweep->benchmark_index,
                          .problem = sweep->problem_index,
                          .entrant = be_find_entrant(sweep->roster, &named),
                          .size = be_count_in(json, "size")};
    if (record->entrant == BE_ABSENT)
        return be_error_set(error,
                            "the variant, its tuning or its timing is not in the run's plan");
    if (record->size == 0 || record->size > INT64_MAX)
        return be_error_set(error, "\"size\" is not a size");
    if (be_count_in(json, "pass") > sweep->benchmark->passes)
        return be_error_set(error, "the pass is not in the run's plan");
    record->pass = (uint32_t)be_count_in(json, "pass");
    return be_outcome_from_json(arena, json, record, error);
}
