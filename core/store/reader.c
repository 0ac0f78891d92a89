#include "store/reader.h"

#include "base/json.h"
#include "store/record.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

static const char *copy_or_null(be_arena *arena, const char *text)
{
    return text[0] ? be_strdup(arena, text) : NULL;
}

void be_run_take_header(be_run *run, const json_t *header)
{
    const json_t *const machine = json_object_get(header, "machine");
    const json_t *const gpu = json_array_get(json_object_get(machine, "gpus"), 0);
    be_ceilings_update(&run->ceilings, json_object_get(header, "ceilings"));
    run->started = be_strdup(run->arena, be_text_in(header, "started"));
    run->command = be_strdup(run->arena, be_text_in(header, "command"));
    run->machine = (be_machine){.cpu = be_strdup(run->arena, be_text_in(machine, "cpu")),
                                .gpu = copy_or_null(run->arena, be_text_in(gpu, "name")),
                                .no_gpu = copy_or_null(run->arena, be_text_in(machine, "no_gpu")),
                                .threads = (uint32_t)be_count_in(machine, "threads"),
                                .cpu_cache = be_number_in(machine, "cache"),
                                .gpu_cache = be_number_in(gpu, "cache")};
    char *const details = json_dumps(machine, JSON_COMPACT);
    run->machine.details = be_strdup(run->arena, details ? details : "{}");
    free(details);
}

static bool read_header(be_run *run, const json_t *header, be_error *error)
{
    const uint64_t format = be_count_in(header, "format");
    if (strcmp(be_text_in(header, "type"), "run") != 0 || format == 0)
        return be_error_set(error, "this is not a run stored by Breakeven");
    if (format > BE_RESULTS_FORMAT)
        return be_error_set(error,
                            "this run is in format %" PRIu64 ", and Breakeven " BE_VERSION
                            " reads up to format %d: use a newer release",
                            format, BE_RESULTS_FORMAT);
    if (!be_plan_from_json(run->arena, json_object_get(header, "plan"), &run->plan, error))
        return false;
    be_run_take_header(run, header);
    be_run_begin(run);
    return true;
}

void be_run_take_profile(be_run *run, const json_t *line)
{
    char *const text = json_dumps(line, JSON_COMPACT | JSON_REAL_PRECISION(BE_MEASURED_DIGITS));
    if (text)
        *BE_PUSH(run->arena, run->profiles, run->profile_count) = be_strdup(run->arena, text);
    free(text);
}

/* Lines of other types are passed over, so that a later release can add some. */
static bool read_line(be_run *run, const json_t *line, be_error *error)
{
    const char *const type = be_text_in(line, "type");
    if (strcmp(type, "warning") == 0)
        be_run_warn(run, be_text_in(line, "text"));
    if (strcmp(type, "profile") == 0)
        be_run_take_profile(run, line);
    if (strcmp(type, "end") == 0)
        run->finished = true;
    if (strcmp(type, "measurement") != 0)
        return true;

    be_arena scratch = {0};
    be_record record;
    const bool sound = be_record_from_json(&scratch, run, line, &record, error);
    if (sound)
        be_run_add(run, &record);
    be_arena_free(&scratch);
    return sound;
}

bool be_run_read(be_run *run, FILE *file, const char *name, be_error *error)
{
    char *text = NULL;
    size_t capacity = 0;
    size_t number = 0;
    bool sound = true;
    for (ssize_t length = 0; sound && (length = getline(&text, &capacity, file)) > 0;) {
        json_error_t syntax;
        json_t *const line = json_loadb(text, (size_t)length, 0, &syntax);
        const bool may_skip = text[length - 1] != '\n' || text[strspn(text, " \t\r\n")] == '\0';
        if (++number == 1)
            sound = read_header(run, line, error);
        else if (line)
            sound = read_line(run, line, error);
        else if (!may_skip)
            sound = be_error_set(error, "damaged: %s", syntax.text);
        json_decref(line);
    }
    free(text);
    if (!sound)
        return be_error_set(error, "%s, line %zu: %s", name, number, error->text);
    if (ferror(file))
        return be_error_set(error, "cannot read %s: %s", name, strerror(errno));
    return number > 0 || be_error_set(error, "%s is empty", name);
}
