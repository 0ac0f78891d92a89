#include "store/writer.h"

#include "base/files.h"
#include "base/json.h"
#include "model/keys.h"
#include "store/reader.h"
#include "store/resume.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_write(const be_writer *writer, be_error *error)
{
    return be_error_set(error, "cannot write %s: %s", writer->path, strerror(errno));
}

/* A title or a chart may change between the parts of a run, and the latest holds. */
static bool take_style(be_writer *writer, const be_plan *plan, be_error *error)
{
    bool changed = false;
    for (size_t b = 0; b < plan->benchmark_count; b++) {
        be_benchmark *const stored = &writer->run->plan.benchmarks[b];
        changed |= be_keys_differ(stored, &plan->benchmarks[b], BE_KEY_REPORT) != NULL;
        be_keys_copy(stored, &plan->benchmarks[b], BE_KEY_REPORT);
    }
    return !changed || be_write_line(writer->fd, be_new_style_to_json(plan), BE_EXACT_DIGITS) ||
           cannot_write(writer, error);
}

/* Drops a last line that was cut off, once the run is known to be the one to continue. */
static bool continue_stored(be_writer *writer, FILE *file, be_error *error)
{
    char *text = NULL;
    size_t capacity = 0;
    off_t whole = 0;
    bool lacks_line_break = false; /* a last line that is otherwise whole, which the reader takes */
    for (ssize_t length = 0; (length = getline(&text, &capacity, file)) > 0;) {
        if (text[length - 1] == '\n') {
            whole += length;
        } else {
            json_t *const last = json_loads(text, 0, NULL);
            lacks_line_break = last != NULL;
            json_decref(last);
        }
    }
    free(text);
    if (whole == 0)
        return ftruncate(writer->fd, 0) == 0 || cannot_write(writer, error);

    rewind(file);
    const be_run current = *writer->run;
    *writer->run = (be_run){.arena = current.arena};
    if (!be_run_read(writer->run, file, writer->path, error))
        return false;
    if (!be_may_resume(writer->run, &current, error))
        return be_error_set(error, "cannot resume %s: %s", writer->path, error->text);
    if (lacks_line_break ? write(writer->fd, "\n", 1) != 1 : ftruncate(writer->fd, whole) != 0)
        return cannot_write(writer, error);
    return take_style(writer, &current.plan, error);
}

static bool resume_run(be_writer *writer, be_error *error)
{
    FILE *const file = fopen(writer->path, "re");
    if (!file)
        return be_error_set(error, "cannot read %s: %s", writer->path, strerror(errno));
    const bool resumed = continue_stored(writer, file, error);
    fclose(file);
    return resumed;
}

bool be_writer_open(be_writer *writer, be_run *run, const char *folder, bool resume,
                    be_error *error)
{
    *writer = (be_writer){run, be_format(run->arena, "%s/" BE_RESULTS_FILE, folder), -1};
    if (!be_make_folders(folder, error))
        return false;
    const int flags = O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | (resume ? 0 : O_EXCL);
    writer->fd = open(writer->path, flags, DEFFILEMODE);
    if (writer->fd < 0 && errno == EEXIST)
        return be_error_set(error, "%s holds a run already: name another --out, or add --resume",
                            folder);
    if (writer->fd < 0)
        return cannot_write(writer, error);
    if (flock(writer->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return be_error_set(error, "another harness is still writing %s", writer->path);
    if (resume && !resume_run(writer, error))
        return false;
    if (run->sweeps)
        return true;
    be_run_begin(run);
    return be_write_line(writer->fd, be_header_to_json(run), BE_EXACT_DIGITS) ||
           cannot_write(writer, error);
}

bool be_writer_append(be_writer *writer, json_t *line, be_error *error)
{
    if (!be_run_take_line(writer->run, line, error)) {
        json_decref(line);
        return false;
    }
    return be_write_line(writer->fd, line, BE_MEASURED_DIGITS) || cannot_write(writer, error);
}

bool be_writer_record(be_writer *writer, const be_record *record, be_error *error)
{
    return be_writer_append(writer, be_record_to_json(&writer->run->plan, record), error);
}

bool be_writer_warn(be_writer *writer, const char *text, be_error *error)
{
    const be_names *const warnings = &writer->run->warnings;
    if (be_names_find(warnings, text) < warnings->count)
        return true;
    return be_writer_append(
        writer, json_pack("{ss so}", "type", "warning", "text", be_json_text(text)), error);
}

bool be_writer_finish(be_writer *writer, be_error *error)
{
    if (!writer->run->finished &&
        !be_writer_append(writer, json_pack("{ss}", "type", "end"), error))
        return false;
    return fsync(writer->fd) == 0 || cannot_write(writer, error);
}

void be_writer_close(be_writer *writer)
{
    if (writer->fd >= 0)
        close(writer->fd);
    writer->fd = -1;
}
