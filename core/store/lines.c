#include "store/lines.h"

#include "base/json.h"
#include "base/numbers.h"
#include "model/keys.h"
#include "plan/plan.h"

#include <inttypes.h>
#include <stdlib.h>

static const be_field header_fields[] = {
    BE_FIELD(be_run, version, "version"),
    BE_FIELD(be_run, started, "started"),
    BE_FIELD(be_run, command, "command"),
    BE_FIELD(be_run, machine, "machine", .fields = be_machine_fields),
    BE_FIELD(be_run, machine.ceilings, "ceilings", .fields = be_ceilings_fields, .optional = true),
    {0}};

/* What a measurement's line says was measured. */
typedef struct address {
    const char *benchmark, *problem, *variant, *tuning, *timing;
    uint64_t size;
    uint32_t pass;
} address;

static const be_field address_fields[] = {
    BE_FIELD(address, benchmark, "benchmark"),
    BE_FIELD(address, problem, "problem"),
    BE_FIELD(address, size, "size", .least = 1, .most = (double)INT64_MAX),
    BE_FIELD(address, variant, "variant"),
    BE_FIELD(address, tuning, "tuning"),
    BE_FIELD(address, timing, "timing"),
    BE_FIELD(address, pass, "pass"),
    {0}};

static const be_field judgement_fields[] = {
    BE_FIELD(be_judgement, benchmark, "benchmark"),
    BE_FIELD(be_judgement, problem, "problem"),
    BE_FIELD(be_judgement, expectation, "expect"),
    BE_FIELD(be_judgement, held, "held"),
    BE_FIELD(be_judgement, breach, "note", .optional = true),
    {0}};

static json_t *line_of(const char *type, json_t *fields)
{
    json_t *const line = json_pack("{ss}", "type", type);
    json_object_update_new(line, fields);
    return line;
}

/* The oldest format that can hold the run, so that earlier releases can open as many runs as
 * possible. */
static uint32_t format_for(const be_plan *plan)
{
    uint32_t format = 1;
    for (size_t b = 0; b < plan->benchmark_count; b++)
        for (size_t e = 0; e < plan->benchmarks[b].entrant_count; e++) {
            const be_entrant *const entrant = &plan->benchmarks[b].entrants[e];
            format = BE_MAX(format, be_timings[entrant->timing].format);
            format = BE_MAX(format, be_backends[entrant->backend].format);
        }
    return format;
}

/* The header's own "ceilings" hold the first GPU's beside the CPU's. */
json_t *be_header_to_json(const be_run *run)
{
    be_run stored = *run;
    if (run->machine.card_count > 0)
        stored.machine.ceilings = be_ceilings_of(&run->machine, run->machine.cards[0].device);
    json_t *const line = line_of("run", json_pack("{si}", "format", (int)format_for(&run->plan)));
    json_object_update_new(line, be_encode(header_fields, &stored));
    json_object_set_new(line, "plan", be_plan_to_json(&run->plan));
    return line;
}

bool be_header_from_json(be_run *run, const json_t *json, be_error *error)
{
    const uint64_t format = be_count_in(json, "format");
    if (strcmp(be_text_in(json, "type"), "run") != 0 || format == 0)
        return be_error_set(error, "this is not a run stored by Breakeven");
    if (format > BE_RESULTS_FORMAT)
        return be_error_set(error,
                            "this run is in format %" PRIu64 ", and Breakeven " BE_VERSION
                            " reads up to format %d: use a newer release",
                            format, BE_RESULTS_FORMAT);
    if (!be_plan_from_json(run->arena, json_object_get(json, "plan"), &run->plan, error) ||
        !be_decode(run->arena, header_fields, json, run, error))
        return false;
    if (run->machine.card_count > 0)
        run->machine.cards[0].ceilings = run->machine.ceilings;
    return be_run_begin(run) || be_error_set(error, "the stored plan lists something twice");
}

json_t *be_record_to_json(const be_plan *plan, const be_record *record)
{
    const be_benchmark *const benchmark = &plan->benchmarks[record->benchmark];
    const be_entrant *const entrant = &benchmark->entrants[record->entrant];
    const address at = {.benchmark = benchmark->name,
                        .problem = benchmark->problems[record->problem].values.label,
                        .size = record->size,
                        .variant = entrant->variant,
                        .tuning = entrant->tuning.label,
                        .timing = be_timings[entrant->timing].name,
                        .pass = record->pass};
    json_t *const line = line_of("measurement", be_encode(address_fields, &at));
    json_object_update_new(line, be_outcome_to_json(record));
    return line;
}

bool be_record_from_json(be_arena *arena, const be_run *run, const json_t *json, be_record *record,
                         be_error *error)
{
    address at = {0};
    if (!be_decode(arena, address_fields, json, &at, error))
        return false;
    const size_t s =
        be_names_find(&run->sweep_names, be_stored_name(arena, at.benchmark, at.problem, ""));
    if (s == run->sweep_count)
        return be_error_set(error, "the benchmark or its parameters are not in the run's plan");
    const be_sweep *const sweep = &run->sweeps[s];
    const be_names *const entrants = &run->entrant_names[sweep->benchmark_index];
    const size_t e =
        be_names_find(entrants, be_stored_name(arena, at.variant, at.tuning, at.timing));
    *record =
        (be_record){sweep->benchmark_index, sweep->problem_index, e, at.size, .pass = at.pass};
    if (e == entrants->count)
        return be_error_set(error,
                            "the variant, its tuning or its timing is not in the run's plan");
    if (at.pass > sweep->benchmark->passes)
        return be_error_set(error, "the pass is not in the run's plan");
    return be_outcome_from_json(arena, json, record, error);
}

json_t *be_judgement_to_json(const be_judgement *judgement)
{
    return line_of("expect", be_encode(judgement_fields, judgement));
}

json_t *be_apart_to_json(const be_benchmark *benchmark, const char *variant)
{
    return line_of("apart", json_pack("{ss ss}", "benchmark", benchmark->name, "variant", variant));
}

json_t *be_new_style_to_json(const be_plan *plan)
{
    return line_of("style", json_pack("{so}", "plan", be_plan_to_json(plan)));
}

static bool take_style(be_run *run, const json_t *line, be_error *error)
{
    be_plan plan = {0};
    if (!be_plan_from_json(run->arena, json_object_get(line, "plan"), &plan, error))
        return false;
    if (plan.benchmark_count != run->plan.benchmark_count)
        return be_error_set(error, "this style is for another plan");
    for (size_t b = 0; b < plan.benchmark_count; b++)
        be_keys_copy(&run->plan.benchmarks[b], &plan.benchmarks[b], BE_KEY_REPORT);
    return true;
}

/* No release times a cell twice in one pass. A failure or a skip may follow a time. */
static bool is_new(be_run *run, const be_record *record, be_error *error)
{
    be_sweep *const sweep = be_run_sweep(run, record->benchmark, record->problem);
    const be_cell *const cell = &be_run_point(run, sweep, record->size)->cells[record->entrant];
    return record->status != BE_STATUS_OK || !cell->seen ||
           cell->samples[record->pass].count == 0 ||
           be_error_set(error, "damaged: an earlier line holds the same measurement. Was a line "
                               "repeated, or were two runs joined?");
}

static bool take_record(be_run *run, const json_t *line, be_error *error)
{
    be_arena scratch = {0};
    be_record record = {0};
    const bool valid =
        be_record_from_json(&scratch, run, line, &record, error) && is_new(run, &record, error);
    if (valid)
        be_run_add(run, &record);
    be_arena_free(&scratch);
    return valid;
}

static void take_profile(be_run *run, const json_t *line)
{
    char *const text = json_dumps(line, JSON_COMPACT | JSON_REAL_PRECISION(BE_MEASURED_DIGITS));
    if (text)
        *BE_PUSH(run->arena, run->profiles, run->profile_count) = be_strdup(run->arena, text);
    free(text);
}

/* Lines of other types are ignored, so that a later release can add some. */
bool be_run_take_line(be_run *run, const json_t *line, be_error *error)
{
    const char *const type = be_text_in(line, "type");
    if (strcmp(type, "measurement") == 0)
        return take_record(run, line, error);
    if (strcmp(type, "run") == 0)
        return be_error_set(error, BE_JOINED_RUNS);
    if (strcmp(type, "apart") == 0)
        be_names_add(run->arena, &run->apart,
                     be_stored_name(run->arena, be_text_in(line, "benchmark"),
                                    be_text_in(line, "variant"), ""));
    if (strcmp(type, "style") == 0)
        return take_style(run, line, error);
    if (strcmp(type, "expect") == 0)
        return be_decode(run->arena, judgement_fields, line,
                         BE_PUSH(run->arena, run->judgements, run->judgement_count), error);
    if (strcmp(type, "warning") == 0)
        be_names_add(run->arena, &run->warnings, be_text_in(line, "text"));
    if (strcmp(type, "profile") == 0)
        take_profile(run, line);
    if (strcmp(type, "end") == 0)
        run->finished = true;
    return *type || be_error_set(error, "damaged: the line has no \"type\"");
}
