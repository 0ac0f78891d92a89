#include "store/writer.h"

#include "base/files.h"
#include "base/json.h"
#include "model/keys.h"

#include <errno.h>
#include <sys/file.h>
#include <unistd.h>

static bool cannot_write(be_writer *writer)
{
    writer->failed = true;
    return be_error_set(writer->error, "cannot write %s: %s", writer->path, strerror(errno));
}

/* Numbered, so that a reader can tell when one is missing. */
static bool write_line(be_writer *writer, json_t *line, int digits)
{
    if (++writer->run->last_line > 1)
        json_object_set_new(line, "line", json_integer((json_int_t)writer->run->last_line));
    return be_write_line(fileno(writer->file), line, digits) || cannot_write(writer);
}

/* A title or a chart may change between the parts of a run, and the latest holds. */
static bool take_style(be_writer *writer, const be_plan *plan)
{
    bool changed = false;
    for (size_t b = 0; b < plan->benchmark_count; b++) {
        be_benchmark *const stored = &writer->run->plan.benchmarks[b];
        changed |= be_keys_differ(stored, &plan->benchmarks[b], BE_KEY_REPORT) != NULL;
        be_keys_copy(stored, &plan->benchmarks[b], BE_KEY_REPORT);
    }
    return !changed || write_line(writer, be_new_style_to_json(plan), BE_EXACT_DIGITS);
}

/* Drops a last line that was cut off, once the run is known to be the one to continue. */
static bool continue_stored(be_writer *writer, be_error *error)
{
    FILE *const file = writer->file;
    int byte = 0;
    while (byte != EOF && byte != '\n')
        byte = getc(file);
    if (byte == EOF) /* not even the first line is whole */
        return ftruncate(fileno(file), 0) == 0 || cannot_write(writer);

    rewind(file);
    const be_run current = *writer->run;
    *writer->run = (be_run){.arena = current.arena};
    if (!be_run_read(writer->run, file, writer->path, error))
        return false;
    if (!be_may_resume(writer->run, &current, error))
        return be_error_set(error, "cannot resume %s: %s", writer->path, error->text);
    const bool lacks_line_break = fseeko(file, -1, SEEK_CUR) == 0 && getc(file) != '\n';
    if (ftruncate(fileno(file), ftello(file)) != 0 ||
        (lacks_line_break && write(fileno(file), "\n", 1) != 1))
        return cannot_write(writer);
    return take_style(writer, &current.plan);
}

bool be_writer_open(be_writer *writer, be_run *run, const char *folder, bool resume,
                    be_error *error)
{
    *writer = (be_writer){
        .run = run, .path = be_format(run->arena, "%s/" BE_RESULTS_FILE, folder), .error = error};
    if (!be_make_folders(folder, error))
        return false;
    writer->file = fopen(writer->path, resume ? "a+e" : "axe");
    if (!writer->file && errno == EEXIST)
        return be_error_set(error, "%s holds a run already: name another --out, or add --resume",
                            folder);
    if (!writer->file)
        return cannot_write(writer);
    if (flock(fileno(writer->file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return be_error_set(error, "another harness is still writing %s", writer->path);
    if (resume && !continue_stored(writer, error))
        return false;
    if (run->sweeps)
        return true;
    be_run_begin(run);
    return write_line(writer, be_header_to_json(run), BE_EXACT_DIGITS);
}

void be_writer_append(be_writer *writer, json_t *line)
{
    writer->failed = writer->failed || !be_run_take_line(writer->run, line, writer->error);
    if (writer->failed)
        json_decref(line);
    else
        write_line(writer, line, BE_MEASURED_DIGITS);
}

void be_writer_record(be_writer *writer, const be_record *record)
{
    be_writer_append(writer, be_record_to_json(&writer->run->plan, record));
}

void be_writer_warn(be_writer *writer, const char *text)
{
    if (be_names_find(&writer->run->warnings, text) == writer->run->warnings.count)
        be_writer_append(writer,
                         json_pack("{ss so}", "type", "warning", "text", be_json_text(text)));
}

void be_writer_finish(be_writer *writer)
{
    if (!writer->run->finished)
        be_writer_append(writer, json_pack("{ss}", "type", "end"));
    if (!writer->failed && fsync(fileno(writer->file)) != 0)
        cannot_write(writer);
}
