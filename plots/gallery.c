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

typedef struct exhibit {
    const char *name, *description;
    bool leads, keeps_svg;
} exhibit;

struct be_gallery {
    be_arena *arena;
    const char *folder;
    exhibit *charts;
    size_t chart_count;
    be_pictures *pictures; /* NULL if none are wanted */
    const char **images;   /* in the order in which all.gp draws them */
    size_t image_count;
    bool failed;
    be_error error;
};

static const char *path_of(const be_gallery *gallery, const char *name, const char *extension)
{
    return be_format(gallery->arena, "%s/%s.%s", gallery->folder, name, extension);
}

/* It holds the script's own name, so that a copy under another name counts as the user's. */
static const char *first_line(const be_gallery *gallery, const char *name)
{
    return be_format(gallery->arena, "# Written by Breakeven. To draw it: gnuplot %s.gp\n", name);
}

static void remove_if_ours(const be_gallery *gallery, const char *name)
{
    char line[2 * LONGEST_NAME] = {0};
    FILE *const file = fopen(path_of(gallery, name, "gp"), "re");
    if (!file)
        return;
    const bool ours =
        fgets(line, sizeof line, file) && strcmp(line, first_line(gallery, name)) == 0;
    fclose(file);
    if (!ours)
        return;
    unlink(path_of(gallery, name, "gp"));
    if (strcmp(name, index_name) == 0)
        return;
    unlink(path_of(gallery, name, "dat"));
    for (size_t f = 0; be_chart_format_names[f]; f++)
        unlink(path_of(gallery, name, be_chart_format_names[f]));
}

be_gallery *be_gallery_open(be_arena *arena, const char *folder)
{
    be_gallery *const gallery = BE_NEW(arena, be_gallery, 1);
    gallery->arena = arena;
    gallery->folder = folder;
    DIR *const listing = opendir(folder);
    if (!listing)
        return gallery;
    for (const struct dirent *entry = NULL; (entry = readdir(listing));) {
        const char *const dot = strrchr(entry->d_name, '.');
        if (dot && strcmp(dot, ".gp") == 0)
            remove_if_ours(gallery,
                           be_format(arena, "%.*s", (int)(dot - entry->d_name), entry->d_name));
    }
    closedir(listing);
    return gallery;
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

static bool is_taken(const be_gallery *gallery, const char *name)
{
    for (size_t n = 0; n < gallery->chart_count; n++)
        if (strcmp(gallery->charts[n].name, name) == 0)
            return true;
    return false;
}

static const char *free_name(const be_gallery *gallery, const char *wanted)
{
    const char *const stem = safe_name(gallery->arena, wanted);
    const char *name = stem;
    for (size_t repeat = 2; is_taken(gallery, name); repeat++)
        name = be_format(gallery->arena, "%s-%zu", stem, repeat);
    return name;
}

typedef struct contents {
    const char *name;
    const be_script *script;
    const char *layout;
} contents;

typedef void writer(FILE *out, const be_gallery *gallery, const contents *chart);

static void write_file(be_gallery *gallery, const char *extension, writer *write,
                       const contents *chart)
{
    gallery->failed = gallery->failed || !be_make_folders(gallery->folder, &gallery->error);
    if (gallery->failed)
        return;
    const char *const path = path_of(gallery, chart->name, extension);
    FILE *const file = be_create_file(path, &gallery->error);
    if (file)
        write(file, gallery, chart);
    gallery->failed = !file || !be_close_file(file, path, &gallery->error);
}

static void write_script(FILE *out, const be_gallery *gallery, const contents *chart)
{
    fputs(first_line(gallery, chart->name), out);
    be_write_script(out, chart->script, chart->layout);
}

static void write_data(FILE *out, const be_gallery *gallery, const contents *chart)
{
    (void)gallery;
    be_write_data(out, chart->script);
}

void be_gallery_add(be_gallery *gallery, const be_caption *caption, be_script *script,
                    const char *layout)
{
    const contents chart = {free_name(gallery, caption->name), script, layout};
    const uint32_t wanted = caption->options->formats ? caption->options->formats : BE_CHART_PNG;
    *BE_PUSH(gallery->arena, gallery->charts, gallery->chart_count) = (exhibit){
        chart.name, be_format(gallery->arena, "%s. %s", caption->title, caption->subtitle),
        caption->leads, wanted & BE_CHART_SVG};
    const char *list = "";
    for (size_t f = 0; be_chart_format_names[f]; f++)
        if (wanted >> f & 1) {
            list = be_format(&script->arena, "%s %s", list, be_chart_format_names[f]);
            *BE_PUSH(gallery->arena, gallery->images, gallery->image_count) =
                path_of(gallery, chart.name, be_chart_format_names[f]);
        }
    if (gallery->pictures && !(wanted & BE_CHART_SVG))
        *BE_PUSH(gallery->arena, gallery->images, gallery->image_count) =
            path_of(gallery, chart.name, "svg");
    be_set_text(script, "formats", list + 1);
    be_set_text(script, "name", chart.name);
    write_file(gallery, "gp", write_script, &chart);
    write_file(gallery, "dat", write_data, &chart);
    be_arena_free(&script->arena);
}

static void write_index(FILE *out, const be_gallery *gallery, const contents *index)
{
    fputs(first_line(gallery, index->name), out);
    for (size_t n = 0; n < gallery->chart_count; n++)
        fprintf(out, "load ARG0[1:strlen(ARG0) - strlen('%s.gp')].'%s.gp'\n", index->name,
                gallery->charts[n].name);
}

/* gnuplot stops at its first error, which leaves the image that it began last unfinished. */
static void remove_spoilt_images(const be_gallery *gallery, bool stopped)
{
    for (size_t i = gallery->image_count; i-- > 0;) {
        struct stat status;
        if (stat(gallery->images[i], &status) != 0)
            continue;
        if (stopped || status.st_size == 0)
            unlink(gallery->images[i]);
        stopped = false;
    }
}

void be_gallery_collect(be_gallery *gallery, be_pictures *pictures)
{
    gallery->pictures = pictures;
}

static void take_picture(const be_gallery *gallery, const exhibit *chart, size_t *room)
{
    be_pictures *const pictures = gallery->pictures;
    const char *const path = path_of(gallery, chart->name, "svg");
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
        *BE_PUSH(gallery->arena, pictures->items, pictures->count) =
            (be_picture){chart->description, be_strdup(gallery->arena, svg)};
    }
    free(svg);
    if (file)
        fclose(file);
    if (!chart->keeps_svg)
        unlink(path);
}

static void take_pictures(const be_gallery *gallery)
{
    size_t room = MOST_PICTURE_BYTES;
    for (int leading = 1; leading >= 0; leading--)
        for (size_t c = 0; c < gallery->chart_count; c++)
            if (gallery->charts[c].leads == leading)
                take_picture(gallery, &gallery->charts[c], &room);
}

bool be_gallery_draw(be_gallery *gallery, be_error *error)
{
    if (gallery->chart_count == 0)
        return true;
    write_file(gallery, "gp", write_index, &(contents){.name = index_name});
    if (gallery->failed) {
        *error = gallery->error;
        return false;
    }
    be_error trouble;
    const bool drawn =
        be_run_gnuplot(gallery->folder, be_format(gallery->arena, "%s.gp", index_name),
                       gallery->pictures ? "also_svg = 1" : "also_svg = 0", &trouble);
    remove_spoilt_images(gallery, !drawn);
    if (gallery->pictures)
        take_pictures(gallery);
    if (!drawn)
        fprintf(stderr,
                "harness: %s. To draw the charts later, here or from a copy of their folder, run: "
                "gnuplot %s\n",
                trouble.text, path_of(gallery, index_name, "gp"));
    return true;
}
