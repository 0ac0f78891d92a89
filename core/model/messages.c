#include "model/messages.h"

#include "base/json.h"
#include "model/activity.h"

#include <assert.h>

/* Messages are never stored, so a member's key is simply its name. */
#define FIELD(owner, member) BE_FIELD(owner, member, #member)
#define ENTRANT(member) FIELD(be_entrant_request, member)
#define REQUEST(member) FIELD(be_request, member)
#define REPLY(member) FIELD(be_reply, member)

// clang-format off
static const be_field probe_request[] = {REQUEST(path), {0}};
static const be_field gpu_request[] = {REQUEST(device), {0}};
static const be_field ceilings_request[] = {
    REQUEST(of_gpu), REQUEST(device), REQUEST(threads), REQUEST(bytes), REQUEST(cache_bytes), {0}};

static const be_field entrant_fields[] = {
    ENTRANT(label), ENTRANT(plugin), ENTRANT(variant), ENTRANT(threads), ENTRANT(seconds),
    BE_FIELD(be_entrant_request, tuning, "tuning", .codec = &be_values_codec),
    BE_FIELD(be_entrant_request, habits, "habits", .fields = be_habits_fields),
    BE_FIELD(be_entrant_request, backend, "backend", BE_WORDS(be_backends)),
    BE_FIELD(be_entrant_request, program, "program", .fields = be_program_fields),
    BE_FIELD(be_entrant_request, timing, "timing", BE_WORDS(be_timings)), {0}};
static const be_field job_request[] = {
    REQUEST(job.label), REQUEST(job.size), REQUEST(job.seed), REQUEST(job.key), REQUEST(job.cold),
    REQUEST(job.shuffle), REQUEST(job.tolerance), REQUEST(job.timeout), REQUEST(job.pilot),
    REQUEST(job.device), REQUEST(job.threads), REQUEST(job.pinned_bytes), REQUEST(job.most_cost),
    REQUEST(job.element_tolerance), REQUEST(job.output.unverified), REQUEST(job.output.limit),
    REQUEST(job.output.time_unit), REQUEST(job.output.absolute_tolerance),
    BE_FIELD(be_request, job.output.ignore, "ignore", .optional = true),
    BE_FIELD(be_request, job.output.time, "time", .optional = true),
    BE_FIELD(be_request, job.programs, "programs", .fields = be_programs_fields),
    REQUEST(job.quick), REQUEST(job.caches.first_l2), REQUEST(job.caches.least_l2),
    REQUEST(job.caches.first_last_level), REQUEST(job.caches.total_last_level),
    REQUEST(job.range), BE_LIST(be_request, job.plugins, job.plugin_count, "plugins"),
    BE_FIELD(be_request, job.values, "values", .codec = &be_values_codec),
    BE_LIST(be_request, job.entrants, job.entrant_count, "entrants", .fields = entrant_fields),
    {0}};

static const be_field gpu_reply[] = {BE_FIELD(be_reply, gpu, "gpu", .fields = be_card_fields), {0}};
static const be_field ceilings_reply[] = {
    BE_FIELD(be_reply, ceilings, "ceilings", .fields = be_ceilings_fields), {0}};

static const be_field buffer_fields[] = {
    FIELD(be_buffer, name), FIELD(be_buffer, type), FIELD(be_buffer, flags),
    FIELD(be_buffer, count), FIELD(be_buffer, element_size), {0}};
static const be_field describe_reply[] = {
    REPLY(describe.size), REPLY(describe.host_bytes), REPLY(describe.pinned_bytes),
    REPLY(describe.device_bytes), BE_LIST(be_reply, describe.skips, describe.skip_count, "skips"),
    BE_LIST(be_reply, describe.buffers, describe.buffer_count, "buffers", .fields = buffer_fields),
    {0}};

static const be_field profile_reply[] = {
    REPLY(profile.skip), REPLY(profile.traced), REPLY(profile.untraced), REPLY(profile.named),
    BE_LIST(be_reply, profile.launches, profile.launch_count, "launches", .codec = &be_launch_codec),
    {0}};

static const be_field tried_fields[] = {
    FIELD(be_entrant_tried, skip), FIELD(be_entrant_tried, seconds),
    FIELD(be_entrant_tried, is_reference), {0}};
static const be_field try_reply[] = {
    REPLY(tried.cost), REPLY(tried.verify_seconds), REPLY(tried.weakness),
    BE_LIST(be_reply, tried.warnings, tried.warning_count, "warnings"),
    BE_LIST(be_reply, tried.entrants, tried.entrant_count, "entrants", .fields = tried_fields),
    {0}};
static const be_field audit_reply[] = {
    REPLY(audit.rejected), BE_LIST(be_reply, audit.doubts, audit.doubt_count, "doubts"), {0}};
static const be_field sanitize_reply[] = {REPLY(sanitize.called), REPLY(sanitize.seconds), {0}};
// clang-format on

static json_t *encode_outcome(const void *record)
{
    return be_outcome_to_json(record);
}

static bool decode_outcome(be_arena *arena, const json_t *json, void *record)
{
    be_error unused;
    return be_outcome_from_json(arena, json, record, &unused);
}

static const be_codec outcome_codec = {encode_outcome, decode_outcome};

static const be_field measure_reply[] = {
    BE_LIST(be_reply, measure.outcomes, measure.outcome_count, "outcomes", .codec = &outcome_codec),
    BE_LIST(be_reply, measure.warnings, measure.warning_count, "warnings"),
    {0}};

static const struct {
    const char *name;
    const be_field *request, *reply;
} KINDS[BE_REQUEST_KINDS + 1] = {[BE_ASK_PROBE] = {"probe", probe_request, NULL},
                                 [BE_ASK_GPU] = {"gpu", gpu_request, gpu_reply},
                                 [BE_ASK_CEILINGS] = {"ceilings", ceilings_request, ceilings_reply},
                                 [BE_ASK_DESCRIBE] = {"describe", job_request, describe_reply},
                                 [BE_ASK_MEASURE] = {"measure", job_request, measure_reply},
                                 [BE_ASK_PROFILE] = {"profile", job_request, profile_reply},
                                 [BE_ASK_TRY] = {"try", job_request, try_reply},
                                 [BE_ASK_AUDIT] = {"audit", job_request, audit_reply},
                                 [BE_ASK_SANITIZE] = {"sanitize", job_request, sanitize_reply}};

static const be_field kind_fields[] = {BE_FIELD(be_request, kind, "kind", BE_WORDS(KINDS)), {0}};

static const be_field fault_fields[] = {
    BE_FIELD(be_fault, status, "status", BE_WORDS(be_status_names)),
    BE_FIELD(be_fault, kind, "kind", BE_WORDS(be_cause_names)),
    BE_FIELD(be_fault, entrant, "entrant"),
    {0}};

static json_t *with_version(json_t *json, const char *key, json_t *value)
{
    json_object_set_new(json, "version", json_integer(BE_MESSAGES_VERSION));
    json_object_set_new(json, key, value);
    return json;
}

static bool check_version(const json_t *json, be_error *error)
{
    return be_count_in(json, "version") == BE_MESSAGES_VERSION ||
           be_error_set(error, "harness and its worker (lib/breakeven/worker) are from different "
                               "releases: build or install them again, together");
}

json_t *be_request_to_json(const be_request *request)
{
    assert(request->kind < BE_REQUEST_KINDS);
    return with_version(be_encode(kind_fields, request), "request",
                        be_encode(KINDS[request->kind].request, request));
}

bool be_request_from_json(be_arena *arena, const json_t *json, be_request *request, be_error *error)
{
    *request = (be_request){0};
    return check_version(json, error) && be_decode(arena, kind_fields, json, request, error) &&
           be_decode(arena, KINDS[request->kind].request, json_object_get(json, "request"), request,
                     error);
}

json_t *be_reply_to_json(be_request_kind kind, const be_reply *reply)
{
    return with_version(json_object(), "reply",
                        kind == BE_ASK_PROBE ? reply->probe : be_encode(KINDS[kind].reply, reply));
}

json_t *be_fault_to_json(const be_fault *fault)
{
    return with_version(be_encode(fault_fields, fault), "error", be_json_text(fault->cause.text));
}

/* The callers index these lists by entrant. */
static bool covers_entrants(const be_request *request, const be_reply *reply)
{
    const size_t count = request->job.entrant_count;
    if (request->kind == BE_ASK_DESCRIBE)
        return reply->describe.skip_count == count;
    if (request->kind == BE_ASK_MEASURE)
        return reply->measure.outcome_count == count;
    return reply->tried.entrant_count == 0 || reply->tried.entrant_count == count;
}

const be_reply *be_reply_from_json(be_arena *arena, const json_t *json, const be_request *request,
                                   be_fault *fault)
{
    *fault = (be_fault){
        .status = BE_STATUS_ERROR, .kind = BE_CAUSE_REPORTED, .entrant = BE_ALL_ENTRANTS};
    if (!check_version(json, &fault->cause))
        return NULL;
    be_reply *const reply = BE_NEW(arena, be_reply, 1);
    json_t *const body = json_object_get(json, "reply");
    be_error flaw = {"it does not match the request"};
    if (!body && be_decode(arena, fault_fields, json, fault, &flaw)) {
        be_error_set(&fault->cause, "%s", be_text_in(json, "error"));
        return NULL;
    }
    if (body && request->kind == BE_ASK_PROBE) {
        reply->probe = json_incref(body);
        return reply;
    }
    if (body && be_decode(arena, KINDS[request->kind].reply, body, reply, &flaw) &&
        covers_entrants(request, reply))
        return reply;
    be_error_set(&fault->cause, "the worker's reply was damaged: %s", flaw.text);
    return NULL;
}
