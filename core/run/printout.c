#include "run/printout.h"

#include "base/files.h"
#include "base/numbers.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINES = 20, MOST_SHOWN_BYTES = 8192, MOST_ENDINGS = 3, MOST_KEPT_BYTES = 64 << 20 };

static void show_beginning(be_printout *self)
{
    char bytes[MOST_SHOWN_BYTES];
    const size_t got =
        be_read_at(self->fd, bytes, sizeof bytes - self->shown_bytes, self->shown_bytes);
    size_t count = 0;
    while (count < got && self->shown_lines < MOST_LINES)
        self->shown_lines += bytes[count++] == '\n';
    fwrite(bytes, 1, count, stderr);
    self->shown_bytes += count;
}

static void show_ending(const be_printout *self, size_t from, size_t size)
{
    char bytes[MOST_SHOWN_BYTES];
    const size_t wanted = BE_MIN(size - from, sizeof bytes);
    size_t end = be_read_at(self->fd, bytes, wanted, size - wanted);
    end -= end > 0 && bytes[end - 1] == '\n';
    size_t start = end;
    for (size_t lines = 1; start > 0 && (bytes[start - 1] != '\n' || lines++ < MOST_LINES);)
        start--;
    fputs("harness: before it failed, the plugin last printed:\n", stderr);
    fwrite(bytes + start, 1, end - start, stderr);
    fputc('\n', stderr);
}

static void name_file(be_printout *self)
{
    be_error unused;
    self->path = "";
    if (self->folder)
        self->path = be_format(self->arena, "%s/printed.txt", self->folder);
    else
        close(be_make_temporary(self->arena, &self->path, &unused));
    fprintf(stderr,
            "%sharness: a plugin prints a lot, so everything that it prints is saved in %s. The "
            "time of a call includes its printing.\n",
            self->shown_lines < MOST_LINES ? "\n" : "", self->path);
}

/* A write that fails costs only this file, and the run goes on. */
static void keep(be_printout *self, size_t size)
{
    FILE *const file = self->kept_bytes < MOST_KEPT_BYTES ? fopen(self->path, "ae") : NULL;
    if (!file)
        return;
    char bytes[BUFSIZ];
    for (size_t at = 0, got = 1; at < size && got > 0 && self->kept_bytes < MOST_KEPT_BYTES;
         at += got) {
        got = be_read_at(self->fd, bytes, sizeof bytes, at);
        self->kept_bytes += fwrite(bytes, 1, got, file);
    }
    fclose(file);
    if (self->kept_bytes >= MOST_KEPT_BYTES)
        fprintf(stderr, "harness: %s has reached %s, so the rest is dropped.\n", self->path,
                be_bytes_label(MOST_KEPT_BYTES).text);
}

void be_printout_pass_on(be_printout *printout, bool after_failure)
{
    const size_t size = be_file_size(printout->fd);
    if (!printout->path)
        show_beginning(printout);
    const size_t unshown = printout->path ? 0 : printout->shown_bytes;
    if (unshown >= size)
        return;
    if (!printout->path)
        name_file(printout);
    if (after_failure && printout->shown_endings++ < MOST_ENDINGS)
        show_ending(printout, unshown, size);
    keep(printout, size);
    if (ftruncate(printout->fd, 0) != 0)
        printout->kept_bytes = MOST_KEPT_BYTES; /* or the same lines would be kept again */
}

void be_printout_keep_small(be_printout *printout)
{
    if (be_file_size(printout->fd) > MOST_KEPT_BYTES)
        be_printout_pass_on(printout, false);
}
