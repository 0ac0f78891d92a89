#include "same.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Files hold six digits, and another maths library may round the last one the other way. */
static const double ROUNDING = 2e-5;
static const double BETTER_ESTIMATE = 0.05;

static bool within(double slack, double frozen, double now)
{
    return fabs(frozen - now) <= slack * fabs(frozen);
}

static void assert_holds(json_t *frozen, const json_t *now, const char *where)
{
    if (!now)
        fail_msg("%s is gone", where);
    if (json_is_object(frozen)) {
        const char *key = NULL;
        json_t *value = NULL;
        json_object_foreach(frozen, key, value)
            assert_holds(value, json_object_get(now, key), text_of("%s.%s", where, key));
    } else if (json_is_array(frozen) && json_is_array(now) &&
               json_array_size(frozen) == json_array_size(now)) {
        for (size_t i = 0; i < json_array_size(frozen); i++)
            assert_holds(json_array_get(frozen, i), json_array_get(now, i),
                         text_of("%s[%zu]", where, i));
    } else if (json_is_real(frozen)
                   ? !json_is_number(now) ||
                         !within(ROUNDING, json_real_value(frozen), json_number_value(now))
                   : !json_equal(frozen, now)) {
        fail_msg("%s was %s, and is %s", where, json_dumps(frozen, JSON_ENCODE_ANY),
                 json_dumps(now, JSON_ENCODE_ANY));
    }
}

void assert_same_json(const char *frozen_text, const json_t *now)
{
    json_t *const frozen = json_loads(frozen_text, 0, NULL);
    assert_non_null(frozen);
    assert_holds(frozen, now, "");
    json_decref(frozen);
}

json_t *stored_line(const char *folder, const char *part)
{
    const char *const text = read_file(text_of("%s/results.jsonl", folder));
    assert_non_null(text);
    assert_contains(text, part);
    const char *line = strstr(text, part);
    while (line > text && line[-1] != '\n')
        line--;
    return json_loads(line, JSON_DISABLE_EOF_CHECK, NULL);
}

void assert_same_plan(const char *frozen_text, const char *folder)
{
    json_t *const run = stored_line(folder, "\"plan\"");
    assert_same_json(frozen_text, json_object_get(run, "plan"));
    json_decref(run);
}

static bool same_cell(const char *frozen, const char *now, bool estimated)
{
    char *frozen_end = NULL, *now_end = NULL;
    const double a = strtod(frozen, &frozen_end), b = strtod(now, &now_end);
    const bool numbers = *frozen && *now && !*frozen_end && !*now_end;
    return numbers && (estimated || strchr(frozen, '.'))
               ? within(estimated ? BETTER_ESTIMATE : ROUNDING, a, b)
               : strcmp(frozen, now) == 0;
}

outcome report_of(const char *stored)
{
    const char *const folder = new_path("");
    outcome report =
        run_program(WORDS("env", "PATH=", BE_HARNESS, "report", stored, "--out", folder));
    assert_status(&report, 1);
    report.folder = folder;
    return report;
}

static bool is_among(const char *word, const char *words)
{
    return strstr(text_of(" %s ", words), text_of(" %s ", word)) != NULL;
}

void assert_same_csv(const char *name, const char *stored, const char *folder,
                     const char *estimates)
{
    const char *const frozen_path = text_of("%s/%s", stored, name);
    const char *const path = text_of("%s/%s", folder, name);
    be_arena arena = {0};
    assert_non_null(read_file(path));
    const table frozen = table_parse(&arena, read_file(frozen_path));
    const table now = table_parse(&arena, read_file(path));
    assert_true(frozen.rows > 0 && now.columns >= frozen.columns);
    assert_int_equal(now.rows, frozen.rows);
    for (size_t column = 0; column < frozen.columns; column++) {
        const char *const title = frozen.fields[column];
        const bool estimated = is_among(title, estimates);
        assert_string_equal(now.fields[column], title);
        for (size_t row = 0; row < frozen.rows && !is_among(title, "note doubts"); row++) {
            const char *const was = table_field(&frozen, row, title);
            const char *const is = table_field(&now, row, title);
            if (!same_cell(was, is, estimated))
                fail_msg("%s, row %zu: %s was \"%s\", and is \"%s\"", name, row + 1, title, was,
                         is);
        }
    }
    be_arena_free(&arena);
}
