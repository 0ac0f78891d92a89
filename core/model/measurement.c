#include "model/measurement.h"

#include "base/json.h"
#include "base/numbers.h"

const char *const be_status_names[] = {"ok", "wrong", "error", "timeout", "skipped", NULL};
const char *const be_check_names[] = {"none", "reference", "plugin", "checker", "unverified", NULL};
const char *const be_cause_names[] = {
    "unstated",  "unavailable", "unsupported", "no-gpu",   "too-slow", "no-memory",
    "declined",  "mismatch",    "reported",    "crash",    "hang",     "no-graph",
    "remembers", "uneven",      "spins",       "prepared", "cores",    NULL};

static json_t *encode_span(const void *member)
{
    const be_span *const span = member;
    return json_pack("[o s f f]", be_json_text(span->label), span->lane,
                     be_significant(span->start, BE_MEASURED_DIGITS),
                     be_significant(span->end, BE_MEASURED_DIGITS));
}

static bool decode_span(be_arena *arena, const json_t *json, void *member)
{
    const char *const label = json_string_value(json_array_get(json, 0));
    const char *const lane = json_string_value(json_array_get(json, 1));
    if (!label || !lane || !json_is_number(json_array_get(json, 3)))
        return false;
    *(be_span *)member = (be_span){be_strdup(arena, label), be_strdup(arena, lane),
                                   json_number_value(json_array_get(json, 2)),
                                   json_number_value(json_array_get(json, 3))};
    return true;
}

static const be_codec span_codec = {encode_span, decode_span};

/* Amounts are whole numbers, so that the rounding of measured times leaves them alone. */
static const be_field work_fields[] = {
    BE_FIELD(be_call_work, elements, "elements", .whole = true),
    BE_FIELD(be_call_work, bytes, "bytes", .whole = true),
    BE_FIELD(be_call_work, flops, "flops", .whole = true),
    BE_FIELD(be_call_work, upload_bytes, "upload", .whole = true),
    BE_FIELD(be_call_work, download_bytes, "download", .whole = true),
    BE_FIELD(be_call_work, working_set, "working_set", .whole = true),
    BE_FIELD(be_call_work, double_precision, "f64", .optional = true),
    {0}};

#define SECONDS(...)                                                                               \
    BE_FIELD(__VA_ARGS__, .digits = BE_MEASURED_DIGITS, .most = 1e9, .optional = true)

static const be_field cost_fields[] = {SECONDS(be_costs, start, "start"),
                                       SECONDS(be_costs, setup, "setup"),
                                       SECONDS(be_costs, first_call, "first_call"),
                                       SECONDS(be_costs, allocate, "allocate"),
                                       SECONDS(be_costs, pin, "pin"),
                                       {0}};

const be_field be_habits_fields[] = {
    BE_FIELD(be_habits, remembers, "remembers", .optional = true),
    BE_FIELD(be_habits, own_threads, "own_threads", .optional = true),
    BE_FIELD(be_habits, only_team, "only_team", .optional = true),
    BE_FIELD(be_habits, spins, "spins", .optional = true),
    BE_FIELD(be_habits, warm_up_calls, "warm_up_calls", .most = 1e6, .optional = true),
    BE_FIELD(be_habits, steady_seconds, "steady_s", .digits = BE_MEASURED_DIGITS, .optional = true),
    BE_FIELD(be_habits, period, "period", .most = 1e6, .optional = true),
    {0}};

static const be_field status_fields[] = {
    BE_FIELD(be_record, status, "status", BE_WORDS(be_status_names)),
    BE_FIELD(be_record, cause.text, "note", .optional = true),
    BE_FIELD(be_record, cause.kind, "cause", BE_WORDS(be_cause_names), .optional = true),
    {0}};

/* Times are rounded as they will be stored. A sample lies between a femtosecond and thirty years,
 * so that no ratio of two overflows. */
static const be_field time_fields[] = {
    BE_LIST(be_record, samples, sample_count, "samples", .digits = BE_MEASURED_DIGITS,
            .least = 1e-15, .most = 1e9),
    BE_FIELD(be_record, batch, "batch"),
    BE_FIELD(be_record, check, "check", BE_WORDS(be_check_names)),
    BE_FIELD(be_record, empty_output, "empty_output", .optional = true),
    BE_FIELD(be_record, work, "work", .fields = work_fields),
    BE_FIELD(be_record, fits_cache, "fits_cache"),
    BE_FIELD(be_record, spent, "spent", .digits = BE_MEASURED_DIGITS),
    BE_FIELD(be_record, elapsed, "elapsed", .digits = BE_MEASURED_DIGITS),
    BE_FIELD(be_record, pinned_bytes, "pinned_bytes", .optional = true),
    BE_FIELD(be_record, gpu_mhz, "gpu_mhz", .whole = true, .optional = true),
    BE_FIELD(be_record, costs, "costs", .fields = cost_fields, .optional = true),
    SECONDS(be_record, upload_seconds, "upload_s"),
    SECONDS(be_record, download_seconds, "download_s"),
    BE_FIELD(be_record, cores, "cores", .digits = 3, .optional = true),
    BE_FIELD(be_record, habits, "habits", .fields = be_habits_fields, .optional = true),
    BE_LIST(be_record, uploads.bytes, uploads.count, "uploads", .most = 0x1p62, .optional = true),
    BE_LIST(be_record, downloads.bytes, downloads.count, "downloads", .most = 0x1p62,
            .optional = true),
    BE_LIST(be_record, spans, span_count, "spans", .codec = &span_codec, .optional = true),
    {0}};

json_t *be_outcome_to_json(const be_record *record)
{
    json_t *const json = be_encode(status_fields, record);
    if (record->status == BE_STATUS_OK)
        json_object_update_new(json, be_encode(time_fields, record));
    return json;
}

bool be_outcome_from_json(be_arena *arena, const json_t *json, be_record *record, be_error *error)
{
    record->cause = (be_cause){.text = ""};
    if (!be_decode(arena, status_fields, json, record, error))
        return false;
    if (record->status != BE_STATUS_OK)
        return true;
    if (!be_decode(arena, time_fields, json, record, error))
        return false;
    if (record->sample_count == 0)
        return be_error_set(error, "\"samples\" is empty");
    return record->check != BE_CHECK_NONE || be_error_set(error, "the time was never verified");
}
