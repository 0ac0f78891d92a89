/* The plan as results.jsonl holds it. The form is frozen: fields may be added, and no more. The
 * file may be damaged, so what the tables cannot check is checked after reading. */
#include "plan/plan.h"

#include "base/json.h"
#include "base/limits.h"
#include "plan/keys.h"

#include <inttypes.h>

static bool is_filled(const char *text)
{
    return *text != '\0';
}

static bool is_name(const char *text)
{
    return be_is_name(text, "_-") && strlen(text) <= BE_MAX_NAME_BYTES;
}

static bool is_section_name(const char *text)
{
    return *text && be_is_printable(text) && strlen(text) <= BE_MAX_NAME_BYTES;
}

/* A size is a number or, where a file sets it, an object. */
static const be_field file_size_fields[] = {
    BE_FIELD(be_size, size, "size", .most = 0x1p63),
    BE_FIELD(be_size, file.name, "param", .accepts = is_name),
    BE_FIELD(be_size, file.text, "path", .accepts = is_filled),
    BE_FIELD(be_size, file.hash, "hash", .accepts = is_filled),
    {0}};

static json_t *encode_size(const void *member)
{
    const be_size *const size = member;
    return size->file.name ? be_encode(file_size_fields, size)
                           : json_integer((json_int_t)size->size);
}

static bool decode_size(be_arena *arena, const json_t *json, void *member)
{
    be_size *const size = member;
    be_error unused;
    size->size = (uint64_t)json_integer_value(json);
    if (!json_is_object(json))
        return json_integer_value(json) > 0;
    size->file = be_default_value("", "");
    return be_decode(arena, file_size_fields, json, size, &unused);
}

static const be_codec size_codec = {encode_size, decode_size};

static const be_field plugin_fields[] = {
    BE_FIELD(be_plugin_file, name, "name", .accepts = is_name),
    BE_FIELD(be_plugin_file, path, "path", .accepts = is_filled),
    BE_FIELD(be_plugin_file, hash, "hash", .accepts = is_filled),
    BE_TEXT(be_plugin_file, compiler, "compiler"),
    BE_TEXT(be_plugin_file, flags, "flags"),
    BE_TEXT(be_plugin_file, libraries, "libraries"),
    BE_FIELD(be_plugin_file, optimised, "optimised"),
    BE_FIELD(be_plugin_file, openmp, "openmp"),
    BE_LIST(be_plugin_file, helpers, helper_count, "helpers", .optional = true),
    {0}};
static const be_field problem_fields[] = {
    BE_FIELD(be_problem, values, "params", .codec = &be_values_codec, .optional = true),
    BE_TEXT(be_problem, values.label, "label", .accepts = be_is_printable),
    {0}};
static const be_field entrant_fields[] = {
    BE_FIELD(be_entrant, variant, "variant", .accepts = is_name),
    BE_FIELD(be_entrant, plugin, "plugin"),
    BE_FIELD(be_entrant, backend, "backend", BE_WORDS(be_backends)),
    BE_FIELD(be_entrant, timing, "timing", BE_WORDS(be_timings)),
    BE_FIELD(be_entrant, tuning, "params", .codec = &be_values_codec, .optional = true),
    BE_TEXT(be_entrant, tuning.label, "label", .accepts = be_is_printable),
    BE_FIELD(be_entrant, threads, "threads", .least = 1, .most = BE_MAX_THREADS, .optional = true),
    BE_FIELD(be_entrant, old_of, "old_of", .accepts = is_name, .optional = true),
    BE_FIELD(be_entrant, tensor_cores, "tensor_cores", .optional = true),
    BE_FIELD(be_entrant, device_name, "device_name", .accepts = be_is_printable, .optional = true),
    BE_FIELD(be_entrant, program, "program", .fields = be_program_fields, .optional = true),
    BE_FIELD(be_entrant, unavailable, "unavailable", .optional = true),
    {0}};
#define LIST(...) BE_LIST(be_benchmark, __VA_ARGS__, .most_items = BE_MAX_LIST)
static const be_field benchmark_fields[] = {
    BE_FIELD(be_benchmark, name, "name", .accepts = is_section_name),
    BE_FIELD(be_benchmark, size_name, "size_name", .accepts = is_filled),
    BE_FIELD(be_benchmark, allowed_sizes, "allowed_sizes", .optional = true),
    BE_FIELD(be_benchmark, rate, "rate", BE_WORDS(be_rate_names)),
    BE_FIELD(be_benchmark, defaults, "defaults", .codec = &be_values_codec, .optional = true),
    BE_FIELD(be_benchmark, programs, "programs", .fields = be_programs_fields, .optional = true),
    LIST(plugins, plugin_count, "plugins", .fields = plugin_fields),
    LIST(sizes, size_count, "sizes", .codec = &size_codec),
    LIST(problems, problem_count, "problems", .fields = problem_fields),
    LIST(entrants, entrant_count, "entrants", .fields = entrant_fields),
    {0}};
static const be_field plan_fields[] = {BE_FIELD(be_plan, config, "config", .accepts = is_filled),
                                       BE_LIST(be_plan, benchmarks, benchmark_count, "benchmarks",
                                               .fields = benchmark_fields,
                                               .most_items = BE_MAX_SECTIONS),
                                       {0}};

/* The chart.* keys are stored in an object of their own. */
static bool is_in_chart(const be_key *key)
{
    return strncmp(key->name, "chart.", strlen("chart.")) == 0;
}

static void add_unsupported(json_t *json, const be_problem *problem, size_t entrant_count)
{
    json_t *const list = json_array();
    for (size_t e = 0; problem->unsupported && e < entrant_count; e++)
        if (problem->unsupported[e])
            json_array_append_new(list, json_pack("{sI ss}", "entrant", (json_int_t)e, "why",
                                                  problem->unsupported[e]));
    if (json_array_size(list) > 0)
        json_object_set(json, "unsupported", list);
    json_decref(list);
}

json_t *be_plan_to_json(const be_plan *plan)
{
    json_t *const whole = be_encode(plan_fields, plan);
    for (size_t b = 0; b < plan->benchmark_count; b++) {
        const be_benchmark *const benchmark = &plan->benchmarks[b];
        json_t *const json = json_array_get(json_object_get(whole, "benchmarks"), b);
        json_t *const chart = json_object();
        for (const be_key *key = be_keys; key->name; key++)
            if (key->storage != BE_NEVER_STORED)
                json_object_update_new(is_in_chart(key) ? chart : json,
                                       be_key_to_json(key, benchmark));
        json_object_set_new(json, "chart", chart);
        for (size_t p = 0; p < benchmark->problem_count; p++)
            add_unsupported(json_array_get(json_object_get(json, "problems"), p),
                            &benchmark->problems[p], benchmark->entrant_count);
    }
    return whole;
}

typedef struct reader {
    be_arena *arena;
    be_error *error; /* names the first bad field */
    bool valid;
    size_t cells_left;
} reader;

static bool require(reader *in, bool holds, const char *field)
{
    if (!holds && in->valid)
        in->valid = be_error_set(in->error, "\"%s\" is missing, wrong or too large", field);
    return in->valid;
}

static void read_keys(reader *in, const json_t *json, be_benchmark *benchmark)
{
    for (const be_key *key = be_keys; key->name && in->valid; key++) {
        const be_field fields[] = {key->field, {0}};
        const json_t *const owner = is_in_chart(key) ? json_object_get(json, "chart") : json;
        const json_t *const value = json_object_get(owner, key->field.name);
        if (key->storage == BE_NEVER_STORED ||
            (key->storage == BE_STORED && !value && !key->field.optional))
            be_key_set_default(in->arena, key, benchmark);
        else
            in->valid = be_decode(in->arena, fields, owner, benchmark, in->error);
        const char *const text = json_string_value(value);
        const bool fits =
            key->type != BE_AS_TEXT || json_string_length(value) <= BE_MAX_TITLE_BYTES;
        require(in, !text || (*text && be_is_printable(text) && fits), key->field.name);
    }
}

/* An entrant's `threads` belong to its tuning only if they were swept. Its label then ends with
 * them. */
static void finish_values(reader *in, be_values *values, uint32_t threads,
                          const be_values *defaults)
{
    const char *const label = values->label;
    for (size_t i = 0; i < values->count; i++)
        require(in, is_name(values->items[i].name), "params");
    const char *const last_word = strrchr(be_format(in->arena, " %s", label), ' ');
    if (strcmp(last_word, be_format(in->arena, " " BE_THREADS "=%" PRIu32, threads)) == 0)
        *values = be_values_with_threads(in->arena, values, threads);
    be_values_take_label(in->arena, values, label, defaults);
}

static void read_unsupported(reader *in, const json_t *json, be_problem *problem,
                             size_t entrant_count)
{
    problem->unsupported = BE_NEW(in->arena, const char *, entrant_count);
    const json_t *const list = json_object_get(json, "unsupported");
    require(in, !list || json_is_array(list), "unsupported");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *const entrant = json_object_get(json_array_get(list, i), "entrant");
        const char *const why = be_text_in(json_array_get(list, i), "why");
        const size_t at = (size_t)json_integer_value(entrant);
        if (require(in, json_is_integer(entrant) && at < entrant_count, "entrant") &&
            require(in, *why, "why"))
            problem->unsupported[at] = be_strdup(in->arena, why);
    }
}

static void check_sizes(reader *in, const be_benchmark *benchmark)
{
    be_integers seen = {0};
    require(in, be_allowed_sizes(in->arena, benchmark->allowed_sizes).count > 0, "allowed_sizes");
    for (size_t i = 0; i < benchmark->size_count; i++) {
        const be_size *const size = &benchmark->sizes[i];
        require(in, !size->file.name == !benchmark->sizes[0].file.name, "sizes");
        require(in, size->file.name || be_integers_add(in->arena, &seen, (int64_t)size->size),
                "sizes");
    }
}

static void check_references(reader *in, const be_benchmark *benchmark)
{
    require(in,
            be_has_variant(benchmark, benchmark->baseline) ||
                (benchmark->baseline && strcmp(benchmark->baseline, BE_BEST_CPU) == 0),
            "baseline");
    if (benchmark->headline_variant || benchmark->headline_against) {
        require(in, be_has_variant(benchmark, benchmark->headline_variant), "variant");
        require(in, be_has_variant(benchmark, benchmark->headline_against), "against");
    }
    for (size_t i = 0; i < benchmark->expectation_count; i++) {
        require(in, be_has_variant(benchmark, benchmark->expectations[i].winner.variant), "winner");
        require(in, be_has_variant(benchmark, benchmark->expectations[i].loser.variant), "loser");
    }
}

static bool is_runnable(const be_program *program)
{
    return program->path && be_program_word(program->words) < program->words.count;
}

static void check_reference_and_checker(reader *in, const be_benchmark *benchmark)
{
    const be_programs *const programs = &benchmark->programs;
    if (programs->checker.path)
        require(in, is_runnable(&programs->checker), "checker");
    if (programs->reference.path ||
        (programs->folder && !programs->checker.path && !benchmark->output.unverified))
        require(in, is_runnable(&programs->reference) && programs->reference_name, "reference");
}

static void finish_benchmark(reader *in, const json_t *json, be_benchmark *benchmark)
{
    const size_t cells =
        benchmark->size_count * benchmark->problem_count * benchmark->entrant_count;
    if (!require(in, cells <= in->cells_left, "sizes"))
        return;
    in->cells_left -= cells;
    check_sizes(in, benchmark);
    for (size_t p = 0; p < benchmark->problem_count; p++) {
        finish_values(in, &benchmark->problems[p].values, 0, &benchmark->defaults);
        read_unsupported(in, json_array_get(json_object_get(json, "problems"), p),
                         &benchmark->problems[p], benchmark->entrant_count);
    }
    for (size_t e = 0; e < benchmark->entrant_count; e++) {
        be_entrant *const entrant = &benchmark->entrants[e];
        require(in, entrant->plugin < benchmark->plugin_count, "plugin");
        const be_timing_info *const timing = &be_timings[entrant->timing];
        require(in,
                be_runs_programs(benchmark)
                    ? timing->whole_program
                    : !timing->whole_program && be_entrant_on_gpu(entrant) == timing->on_gpu,
                "timing");
        if (timing->whole_program)
            require(in, is_runnable(&entrant->program), "program");
        finish_values(in, &entrant->tuning, entrant->threads, &benchmark->defaults);
    }
    read_keys(in, json, benchmark);
    check_references(in, benchmark);
    check_reference_and_checker(in, benchmark);
}

bool be_plan_from_json(be_arena *arena, const json_t *json, be_plan *plan, be_error *error)
{
    reader in = {arena, error, be_decode(arena, plan_fields, json, plan, error), BE_MAX_CELLS};
    for (size_t b = 0; in.valid && b < plan->benchmark_count; b++) {
        finish_benchmark(&in, json_array_get(json_object_get(json, "benchmarks"), b),
                         &plan->benchmarks[b]);
        for (size_t earlier = 0; earlier < b; earlier++)
            require(&in, strcmp(plan->benchmarks[earlier].name, plan->benchmarks[b].name) != 0,
                    "name");
    }
    return in.valid || be_error_set(error, "the stored plan is damaged: %s", error->text);
}
