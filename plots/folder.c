#include "plots/gnuplot.h"
#include "plots/script.h"
#include "plots/text.h"

#include "base/files.h"
#include "base/names.h"
#include "base/text.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_NAME = 120, KEPT_AT_THE_END = 40, MOST_PICTURE_BYTES = 3 << 20 };
enum { MOST_DRAWN = 30, CHARTS_PER_LINE = 10 /* of progress, where it cannot be redrawn */ };

static const char index_name[] = "all";

typedef struct chart_file {
    const char *name, *description;
    uint32_t formats;
    bool leads, basic, covered;
    bool chosen; /* to be drawn now */
} chart_file;

struct be_chart_folder {
    be_arena *arena;
    const char *path;
    chart_file *charts;
    size_t chart_count;
    be_pictures *pictures; /* NULL if none are wanted */
    be_names drawn_before; /* the charts of which an earlier report left an image */
    bool shows_progress;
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

static void remove_if_ours(be_chart_folder *folder, const char *name)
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
        if (unlink(path_of(folder, name, be_chart_format_names[f])) == 0)
            be_names_add(folder->arena, &folder->drawn_before, name);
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

/* Lower-case letters, digits, _ and single hyphens: safe in a shell, in LaTeX and on any disk.
 * With `any_script`, all that lies outside ASCII is kept too. */
static const char *safe_name(be_arena *arena, const char *wanted, bool any_script)
{
    char *const name = BE_NEW(arena, char, strlen(wanted) + 1);
    size_t length = 0;
    for (; *wanted; wanted++) {
        const unsigned char byte = (unsigned char)*wanted;
        if (byte >= 0x80 && any_script)
            name[length++] = *wanted;
        else if (byte < 0x80 && (isalnum(byte) || byte == '_'))
            name[length++] = (char)tolower(byte);
        else if (length > 0 && name[length - 1] != '-')
            name[length++] = '-';
    }
    if (length <= LONGEST_NAME)
        return name;
    const int head = be_length_within(name, LONGEST_NAME - KEPT_AT_THE_END);
    const char *tail = name + length - KEPT_AT_THE_END;
    while (be_continues_letter(*tail))
        tail++;
    return be_format(arena, "%.*s%s", head, name, tail);
}

static bool is_taken(const be_chart_folder *folder, const char *name)
{
    for (size_t n = 0; n < folder->chart_count; n++)
        if (strcmp(folder->charts[n].name, name) == 0)
            return true;
    return false;
}

/* A name stays in ASCII unless that loses its section, or makes it the same as another's. */
static const char *free_name(const be_chart_folder *folder, const be_caption *caption)
{
    const char *stem = safe_name(folder->arena, caption->name, false);
    if (is_taken(folder, stem) || !safe_name(folder->arena, caption->section, false)[0])
        stem = safe_name(folder->arena, caption->name, true);
    const char *name = stem;
    for (size_t repeat = 2; is_taken(folder, name); repeat++)
        name = be_format(folder->arena, "%s-%zu", stem, repeat);
    return name;
}

typedef struct contents {
    const char *name;
    const be_script *script;
    const char *layout;
    const char *stamp;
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
    if (chart->stamp)
        fprintf(out, "# %s\n", chart->stamp);
    be_write_data(out, chart->script);
}

void be_chart_folder_add(be_chart_folder *folder, const be_caption *caption, be_script *script,
                         const char *layout)
{
    const contents chart = {free_name(folder, caption), script, layout, caption->stamp};
    const uint32_t wanted = caption->options->formats ? caption->options->formats : BE_CHART_PNG;
    *BE_PUSH(folder->arena, folder->charts, folder->chart_count) =
        (chart_file){chart.name,
                     be_format(folder->arena, "%s. %s", caption->title, caption->subtitle),
                     wanted,
                     caption->leads,
                     caption->basic,
                     caption->covered,
                     caption->options->all};
    const char *list = "";
    for (size_t f = 0; be_chart_format_names[f]; f++)
        if (wanted >> f & 1)
            list = be_format(&script->arena, "%s %s", list, be_chart_format_names[f]);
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

void be_chart_folder_show_progress(be_chart_folder *folder)
{
    folder->shows_progress = true;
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
    if (!(chart->formats & BE_CHART_SVG))
        unlink(path);
}

static void take_pictures(const be_chart_folder *folder)
{
    size_t room = MOST_PICTURE_BYTES;
    for (int leading = 1; leading >= 0; leading--)
        for (size_t c = 0; c < folder->chart_count; c++)
            if (folder->charts[c].chosen && folder->charts[c].leads == leading)
                take_picture(folder, &folder->charts[c], &room);
}

/* Returns how many. Something may refer to an image that was there before, so that is drawn again.
 */
static size_t choose_charts(const be_chart_folder *folder)
{
    chart_file *const end = folder->charts + folder->chart_count;
    size_t count = 0;
    for (chart_file *chart = folder->charts; chart < end; chart++) {
        chart->chosen |=
            be_names_find(&folder->drawn_before, chart->name) < folder->drawn_before.count;
        count += chart->chosen;
    }
    enum { LEADING, BASIC, ANY };
    for (int rank = LEADING; rank <= ANY; rank++)
        for (chart_file *chart = folder->charts; chart < end && count < MOST_DRAWN; chart++)
            if (!chart->chosen && (!chart->covered || folder->chart_count <= MOST_DRAWN) &&
                (chart->leads || (rank == BASIC && chart->basic) || rank == ANY)) {
                chart->chosen = true;
                count++;
            }
    return count;
}

/* A failure may leave any of the chart's images unfinished, so they all go. */
static bool draw_chart(const be_chart_folder *folder, const chart_file *chart, be_error *trouble)
{
    const bool drawn = be_run_gnuplot(folder->path, be_format(folder->arena, "%s.gp", chart->name),
                                      folder->pictures ? "also_svg = 1" : "also_svg = 0", trouble);
    for (size_t f = 0; be_chart_format_names[f]; f++) {
        const char *const image = path_of(folder, chart->name, be_chart_format_names[f]);
        struct stat status;
        if (stat(image, &status) == 0 && (!drawn || status.st_size == 0))
            unlink(image);
    }
    return drawn;
}

/* Stops at the first failure. */
static bool draw_chosen(const be_chart_folder *folder, size_t count, be_error *trouble)
{
    const char *const terminal = getenv("TERM");
    const bool redraws = folder->shows_progress && isatty(STDERR_FILENO) &&
                         !(terminal && strcmp(terminal, "dumb") == 0);
    bool drawn = true;
    for (size_t c = 0, done = 0; drawn && c < folder->chart_count; c++) {
        if (!folder->charts[c].chosen)
            continue;
        if (redraws)
            fprintf(stderr, "\rDrawing chart %zu of %zu", done + 1, count);
        else if (folder->shows_progress && done > 0 && done % CHARTS_PER_LINE == 0)
            fprintf(stderr, "Drew %zu of %zu charts\n", done, count);
        drawn = draw_chart(folder, &folder->charts[c], trouble);
        done++;
    }
    if (redraws)
        fputs("\r\033[K", stderr);
    return drawn;
}

static const char *first_put_off(const be_chart_folder *folder)
{
    const chart_file *chart = folder->charts;
    while (chart->chosen)
        chart++;
    return chart->name;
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
    const size_t count = choose_charts(folder);
    be_error trouble;
    const bool drawn = draw_chosen(folder, count, &trouble);
    if (folder->pictures) {
        take_pictures(folder);
        folder->pictures->put_off = folder->chart_count - count;
    }
    const char *const index = path_of(folder, index_name, "gp");
    if (!drawn)
        fprintf(stderr,
                "harness: %s. To draw the charts later, here or from a copy of their folder, run: "
                "gnuplot %s\n",
                trouble.text, index);
    else if (count < folder->chart_count)
        fprintf(stderr,
                "To save time, Breakeven drew only %zu of %zu charts. The others, such as %s, have "
                "no image.\n"
                "To draw them, set chart.all=yes, or run: gnuplot %s\n",
                count, folder->chart_count, first_put_off(folder), index);
    return true;
}
