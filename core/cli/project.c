#include "cli/project.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool be_has_layer(const char *layer)
{
    for (const be_template *source = be_templates; source->layer; source++)
        if (strcmp(source->layer, layer) == 0)
            return true;
    return false;
}

void be_project_define(be_project *project, const char *mark, const char *value)
{
    be_words_add(project->arena, &project->marks, mark);
    be_words_add(project->arena, &project->values, value);
}

/* In one pass, so that a value which looks like a mark stays as it is. */
static void print_filled(const be_project *project, const char *text, FILE *out)
{
    const be_words marks = project->marks;
    while (*text) {
        size_t m = 0;
        while (m < marks.count && strncmp(text, marks.items[m], strlen(marks.items[m])) != 0)
            m++;
        if (m < marks.count) {
            fputs(project->values.items[m], out);
            text += strlen(marks.items[m]);
        } else {
            fputc(*text++, out);
        }
    }
}

static bool write_file(const be_project *project, const char *path, const char *text,
                       be_error *error)
{
    const mode_t mode = strncmp(text, "#!", 2) == 0 ? ACCESSPERMS : DEFFILEMODE;
    const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    FILE *const out = fd < 0 ? NULL : fdopen(fd, "w");
    if (!out)
        return be_error_set(error, "cannot write %s: %s", path, strerror(errno));
    print_filled(project, text, out);
    return be_close_file(out, path, error);
}

static bool write_layer(const be_project *project, const char *layer, be_words *files,
                        be_error *error)
{
    be_arena *const arena = project->arena;
    const char *const name = project->name;
    for (const be_template *source = be_templates; source->layer; source++) {
        const char *const path =
            strncmp(source->file, "NAME", strlen("NAME")) == 0
                ? be_format(arena, "%s/%s%s", name, name, source->file + strlen("NAME"))
                : be_format(arena, "%s/%s", name, source->file);
        if (strcmp(source->layer, layer) != 0 || be_words_find(*files, path) >= 0)
            continue;
        be_words_add(arena, files, path);
        if (!write_file(project, path, source->text, error))
            return false;
    }
    return true;
}

bool be_project_write(const be_project *project, be_error *error)
{
    if (mkdir(project->name, ACCESSPERMS) != 0)
        return errno == EEXIST
                   ? be_error_set(error, "./%s exists already, and is left as it is", project->name)
                   : be_error_set(error, "cannot make the folder ./%s: %s", project->name,
                                  strerror(errno));
    be_words files = {0};
    bool written = true;
    for (size_t i = 0; written && i < project->layers.count; i++)
        written = write_layer(project, project->layers.items[i], &files, error);
    if (written)
        return true;
    for (size_t i = 0; i < files.count; i++)
        unlink(files.items[i]);
    rmdir(project->name);
    return false;
}
