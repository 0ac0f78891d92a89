#include "plots/gnuplot.h"
#include "plots/script.h"

#include "base/files.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_NAME = 120, KEPT_AT_THE_END = 40, MOST_PICTURE_BYTES = 3 << 20 };

static const char index_name[] = "all";

typedef struct chart_file {
    const char *name, *description;
    bool leads, keeps_svg;
} chart_file;

struct be_chart_folder {
    be_arena *arena;
    const char *path;
    chart_file *charts;
    size_t chart_count;
    be_pictures *pictures; /* NULL if none are wanted */
    const char **images;   /* in the order in which all.gp draws them */
    size_t image_count;
    bool failed;
    be_error error;
};

static const char *path_of(const be_chart_folder *folder, const char *name, const char *extension)
{
    return be_format(folder->arena, "%s/%s.%s", folder->path, name, extension);
}

/* It holds the script's own name, so that a copy under another name counts as the user's. */
static const char *first_line(const be_chart_folder *folder, const char *name)
{
    return be_format(folder->arena, "# Written by Breakeven. To draw it: gnuplot %s.gp\n", name);
}

static void remove_if_ours(const be_chart_folder *folder, const char *name)
{
    char line[2 * LONGEST_NAME] = {0};
    FILE *const file = fopen(path_of(folder, name, "gp"), "re");
    if (!file)
        return;
    const bool ours = fgets(line, sizeof line, file) && strcmp(line, first_line(folder, name)) == 0;
    fclose(file);
    if (!ours)
        return;
    unlink(path_of(folder, name, "gp"));
    if (strcmp(name, index_name) == 0)
        return;
    unlink(path_of(folder, name, "dat"));
    for (size_t f = 0; be_chart_format_names[f]; f++)
        unlink(path_of(folder, name, be_chart_format_names[f]));
}

be_chart_folder *be_chart_folder_open(be_arena *arena, const char *path)
{
    be_chart_folder *const folder = BE_NEW(arena, be_chart_folder, 1);
    folder->arena = arena;
    folder->path = path;
    DIR *const listing = opendir(path);
    if (!listing)
        return folder;
    for (const struct dirent *entry = NULL; (entry = readdir(listing));) {
        const char *const dot = strrchr(entry->d_name, '.');
        if (dot && strcmp(dot, ".gp") == 0)
            remove_if_ours(folder,
                           be_format(arena, "%.*s", (int)(dot - entry->d_name), entry->d_name));
    }
    closedir(listing);
    return folder;
}

/* Lower-case letters, digits, _ and single hyphens: safe in a shell, in LaTeX and on any disk. */
static const char *safe_name(be_arena *arena, const char *wanted)
{
    char *const name = BE_NEW(arena, char, strlen(wanted) + 1);
    size_t length = 0;
    for (; *wanted; wanted++) {
        const unsigned char byte = (unsigned char)*wanted;
        if (byte < 0x80 && (isalnum(byte) || byte == '_'))
            name[length++] = (char)tolower(byte);
        else if (length > 0 && name[length - 1] != '-')
            name[length++] = '-';
    }
    if (length <= LONGEST_NAME)
        return name;
    return be_format(arena, "%.*s%s", LONGEST_NAME - KEPT_AT_THE_END, name,
                     name + length - KEPT_AT_THE_END);
}

static bool is_taken(const be_chart_folder *folder, const char *name)
{
    for (size_t n = 0; n < folder->chart_count; n++)
        if (strcmp(folder->charts[n].name, name) == 0)
            return true;
    return false;
}

static const char *free_name(const be_chart_folder *folder, const char *wanted)
{
    const char *const stem = safe_name(folder->arena, wanted);
    const char *name = stem;
    for (size_t repeat = 2; is_taken(folder, name); repeat++)
        name = be_format(folder->arena, "%s-%zu", stem, repeat);
    return name;
}

typedef struct contents {
    const char *name;
    const be_script *script;
    const char *layout;
} contents;

typedef void writer(FILE *out, const be_chart_folder *folder, const contents *chart);

static void write_file(be_chart_folder *folder, const char *extension, writer *write,
                       const contents *chart)
{
    folder->failed = folder->failed || !be_make_folders(folder->path, &folder->error);
    if (folder->failed)
        return;
    const char *const path = path_of(folder, chart->name, extension);
    FILE *const file = be_create_file(path, &folder->error);
    if (file)
        write(file, folder, chart);
    folder->failed = !file || !be_close_file(file, path, &folder->error);
}

static void write_script(FILE *out, const be_chart_folder *folder, const contents *chart)
{
    fputs(first_line(folder, chart->name), out);
    be_write_script(out, chart->script, chart->layout);
}

static void write_data(FILE *out, const be_chart_folder *folder, const contents *chart)
{
    (void)folder;
    be_write_data(out, chart->script);
}

void be_chart_folder_add(be_chart_folder *folder, const be_caption *caption, be_script *script,
                         const char *layout)
{
    const contents chart = {free_name(folder, caption->name), script, layout};
    const uint32_t wanted = caption->options->formats ? caption->options->formats : BE_CHART_PNG;
    *BE_PUSH(folder->arena, folder->charts, folder->chart_count) = (chart_file){
        chart.name, be_format(folder->arena, "%s. %s", caption->title, caption->subtitle),
        caption->leads, wanted & BE_CHART_SVG};
    const char *list = "";
    for (size_t f = 0; be_chart_format_names[f]; f++)
        if (wanted >> f & 1) {
            list = be_format(&script->arena, "%s %s", list, be_chart_format_names[f]);
            *BE_PUSH(folder->arena, folder->images, folder->image_count) =
                path_of(folder, chart.name, be_chart_format_names[f]);
        }
    if (folder->pictures && !(wanted & BE_CHART_SVG))
        *BE_PUSH(folder->arena, folder->images, folder->image_count) =
            path_of(folder, chart.name, "svg");
    be_set_text(script, "formats", list + 1);
    be_set_text(script, "name", chart.name);
    write_file(folder, "gp", write_script, &chart);
    write_file(folder, "dat", write_data, &chart);
    be_arena_free(&script->arena);
}

static void write_index(FILE *out, const be_chart_folder *folder, const contents *index)
{
    fputs(first_line(folder, index->name), out);
    for (size_t n = 0; n < folder->chart_count; n++)
        fprintf(out, "load ARG0[1:strlen(ARG0) - strlen('%s.gp')].'%s.gp'\n", index->name,
                folder->charts[n].name);
}

/* gnuplot stops at its first error, which leaves the image that it began last unfinished. */
static void remove_broken_images(const be_chart_folder *folder, bool stopped)
{
    for (size_t i = folder->image_count; i-- > 0;) {
        struct stat status;
        if (stat(folder->images[i], &status) != 0)
            continue;
        if (stopped || status.st_size == 0)
            unlink(folder->images[i]);
        stopped = false;
    }
}

void be_chart_folder_collect(be_chart_folder *folder, be_pictures *pictures)
{
    folder->pictures = pictures;
}

static void take_picture(const be_chart_folder *folder, const chart_file *chart, size_t *room)
{
    be_pictures *const pictures = folder->pictures;
    const char *const path = path_of(folder, chart->name, "svg");
    FILE *const file = fopen(path, "re");
    char *svg = NULL;
    size_t capacity = 0;
    const ssize_t length = file ? getdelim(&svg, &capacity, '\0', file) : -1;
    if (length <= 0) {
        pictures->undrawn++;
    } else if ((size_t)length > *room) {
        pictures->left_out++;
    } else {
        *room -= (size_t)length;
        *BE_PUSH(folder->arena, pictures->items, pictures->count) =
            (be_picture){chart->description, be_strdup(folder->arena, svg)};
    }
    free(svg);
    if (file)
        fclose(file);
    if (!chart->keeps_svg)
        unlink(path);
}

static void take_pictures(const be_chart_folder *folder)
{
    size_t room = MOST_PICTURE_BYTES;
    for (int leading = 1; leading >= 0; leading--)
        for (size_t c = 0; c < folder->chart_count; c++)
            if (folder->charts[c].leads == leading)
                take_picture(folder, &folder->charts[c], &room);
}

bool be_chart_folder_draw(be_chart_folder *folder, be_error *error)
{
    if (folder->chart_count == 0)
        return true;
    write_file(folder, "gp", write_index, &(contents){.name = index_name});
    if (folder->failed) {
        *error = folder->error;
        return false;
    }
    be_error trouble;
    const bool drawn = be_run_gnuplot(folder->path, be_format(folder->arena, "%s.gp", index_name),
                                      folder->pictures ? "also_svg = 1" : "also_svg = 0", &trouble);
    remove_broken_images(folder, !drawn);
    if (folder->pictures)
        take_pictures(folder);
    if (!drawn)
        fprintf(stderr,
                "harness: %s. To draw the charts later, here or from a copy of their folder, run: "
                "gnuplot %s\n",
                trouble.text, path_of(folder, index_name, "gp"));
    return true;
}
