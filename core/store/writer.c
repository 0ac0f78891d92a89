#include "store/writer.h"

#include "base/files.h"
#include "base/json.h"
#include "store/reader.h"
#include "store/record.h"
#include "store/resume.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

json_t *be_header_make(const be_plan *plan, json_t *machine, const char *command)
{
    const time_t now = time(NULL);
    struct tm utc;
    char started[32];
    strftime(started, sizeof started, "%FT%TZ", gmtime_r(&now, &utc));
    return json_pack("{ss si ss ss so so so}", "type", "run", "format", BE_RESULTS_FORMAT,
                     "version", BE_VERSION, "started", started, "command", be_json_text(command),
                     "machine", machine, "plan", be_plan_to_json(plan));
}

static bool cannot_write(const be_writer *writer, be_error *error)
{
    return be_error_set(error, "cannot write %s: %s", writer->path, strerror(errno));
}

static bool append(const be_writer *writer, json_t *line, int digits, be_error *error)
{
    return be_write_line(writer->fd, line, digits) || cannot_write(writer, error);
}

/* Drops a last line that was cut off, once the run is known to be the one to continue. */
static bool continue_stored(be_writer *writer, FILE *file, const json_t *header, be_error *error)
{
    char *text = NULL;
    size_t capacity = 0;
    off_t whole = 0;
    json_t *stored = NULL;
    for (ssize_t length = 0; (length = getline(&text, &capacity, file)) > 0;) {
        if (whole == 0)
            stored = json_loadb(text, (size_t)length, 0, NULL);
        whole += text[length - 1] == '\n' ? length : 0;
    }
    free(text);
    const bool same = !stored || be_may_resume(stored, header, error);
    json_decref(stored);
    if (!same)
        return be_error_set(error, "cannot resume %s: %s", writer->path, error->text);
    if (ftruncate(writer->fd, whole) != 0)
        return cannot_write(writer, error);
    rewind(file);
    return whole == 0 || be_run_read(writer->run, file, writer->path, error);
}

static bool resume_run(be_writer *writer, const json_t *header, be_error *error)
{
    FILE *const file = fopen(writer->path, "re");
    if (!file)
        return be_error_set(error, "cannot read %s: %s", writer->path, strerror(errno));
    const bool resumed = continue_stored(writer, file, header, error);
    fclose(file);
    return resumed;
}

bool be_writer_open(be_writer *writer, be_run *run, const char *folder, json_t *header, bool resume,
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
    if (resume && !resume_run(writer, header, error))
        return false;
    if (run->sweeps)
        return true;
    be_run_begin(run);
    return append(writer, json_incref(header), BE_EXACT_DIGITS, error);
}

/* The run takes the record as it was stored, rounding and all, so that `harness report` and a
 * resumed run see the very same numbers. */
bool be_writer_record(be_writer *writer, const be_record *record, be_error *error)
{
    json_t *const line = be_record_to_json(&writer->run->plan, record);
    be_arena scratch = {0};
    be_record stored = *record;
    const bool written = be_outcome_from_json(&scratch, line, &stored, error) &&
                         append(writer, json_incref(line), BE_MEASURED_DIGITS, error);
    if (written)
        be_run_add(writer->run, &stored);
    be_arena_free(&scratch);
    json_decref(line);
    return written;
}

bool be_writer_warn(be_writer *writer, const char *text, be_error *error)
{
    return !be_run_warn(writer->run, text) ||
           append(writer, json_pack("{ss so}", "type", "warning", "text", be_json_text(text)),
                  BE_EXACT_DIGITS, error);
}

bool be_writer_profile(be_writer *writer, json_t *line, be_error *error)
{
    be_run_take_profile(writer->run, line);
    return append(writer, line, BE_MEASURED_DIGITS, error);
}

bool be_writer_finish(be_writer *writer, be_error *error)
{
    if (!writer->run->finished &&
        !append(writer, json_pack("{ss}", "type", "end"), BE_EXACT_DIGITS, error))
        return false;
    writer->run->finished = true;
    return fsync(writer->fd) == 0 || cannot_write(writer, error);
}

void be_writer_close(be_writer *writer)
{
    if (writer->fd >= 0)
        close(writer->fd);
    writer->fd = -1;
}
