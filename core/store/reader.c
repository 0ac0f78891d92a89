#include "store/reader.h"

#include "base/json.h"
#include "base/numbers.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

/* Only the first damage is reported. */
static void note_damage(be_run *run, const char *name, const char *what)
{
    if (run->damage)
        return;
    run->damage =
        be_format(run->arena, "%s is damaged: %s. Its results may be incomplete.", name, what);
    be_names_add(run->arena, &run->warnings, run->damage);
}

/* Release 1.0 did not number its lines. */
static void check_number(be_run *run, const json_t *line, const char *name, size_t place)
{
    const uint64_t number = be_count_in(line, "line");
    const uint64_t expected = run->last_line + 1;
    if (number > 0 && number != expected)
        note_damage(run, name,
                    be_format(run->arena,
                              "line %zu was written as line %" PRIu64
                              ", so lines are missing, repeated or out of order",
                              place, number));
    run->last_line = number > 0 ? number : expected;
}

/* Every finished run has a pilot's record for each cell, and three passes for one with times. */
static bool is_complete(const be_benchmark *benchmark, const be_cell *cell)
{
    enum { SURE_PASSES = 3 };
    const bool timed_throughout = cell->seen && cell->status == BE_STATUS_OK && !cell->closed;
    for (uint32_t pass = 0; timed_throughout && pass <= BE_MIN(benchmark->passes, SURE_PASSES);
         pass++)
        if (cell->samples[pass].count == 0)
            return false;
    return cell->seen;
}

static void check_cells(be_run *run, const char *name)
{
    for (const be_sweep *sweep = run->sweeps; sweep < run->sweeps + run->sweep_count; sweep++)
        for (size_t p = 0; p < sweep->point_count; p++)
            for (size_t e = 0; e < sweep->benchmark->entrant_count && !run->damage; e++)
                if (!is_complete(sweep->benchmark, &sweep->points[p].cells[e]))
                    note_damage(run, name,
                                be_format(run->arena, "lines are missing for %s in [%s] at size %s",
                                          sweep->benchmark->entrants[e].variant,
                                          sweep->benchmark->name,
                                          be_grouped(sweep->points[p].size).text));
}

/* For a line that is not JSON. Only the last can have been cut off by a kill or a full disk, and it
 * then holds the start of one line. Inside a JSON string, these quotes would be escaped. */
static bool may_ignore(const char *text, size_t length, const char *syntax, be_error *error)
{
    static const char run_start[] = "{\"type\":\"run\"";
    if (memmem(text, length, run_start, strlen(run_start)))
        return be_error_set(error, BE_JOINED_RUNS);
    const bool cut_off = text[length - 1] != '\n' && !strstr(text + 1, "}{\"type\":");
    return cut_off || strspn(text, " \t\r\n") == length ||
           be_error_set(error, "damaged: %s", syntax);
}

bool be_run_read(be_run *run, FILE *file, const char *name, be_error *error)
{
    char *text = NULL;
    size_t capacity = 0;
    size_t number = 0;
    bool valid = true;
    for (ssize_t length = 0; valid && (length = getline(&text, &capacity, file)) > 0;) {
        json_error_t syntax;
        json_t *const line = json_loadb(text, (size_t)length, 0, &syntax);
        if (++number == 1) {
            valid = be_header_from_json(run, line, error);
            run->last_line = 1;
        } else if (line) {
            check_number(run, line, name, number);
            valid = be_run_take_line(run, line, error);
        } else {
            valid = may_ignore(text, (size_t)length, syntax.text, error);
            if (text[length - 1] != '\n' && fseeko(file, -length, SEEK_CUR) == 0)
                break;
        }
        json_decref(line);
    }
    free(text);
    if (!valid)
        return be_error_set(error, "%s, line %zu: %s", name, number, error->text);
    if (ferror(file))
        return be_error_set(error, "cannot read %s: %s", name, strerror(errno));
    if (run->finished)
        check_cells(run, name);
    return number > 0 || be_error_set(error, "%s is empty", name);
}
