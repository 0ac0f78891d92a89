#include "plan/print.h"

#include "plan/references.h"

#include <inttypes.h>
#include <string.h>

enum { KEY_WIDTH = 17, LINE_WIDTH = 100 };

BE_PRINTF(3) static void row(FILE *out, const char *key, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fprintf(out, "  %-*s ", KEY_WIDTH, key);
    vfprintf(out, format, args);
    fputc('\n', out);
    va_end(args);
}

static void list_rows(be_arena *arena, FILE *out, const char *key, be_words words)
{
    for (size_t first = 0, end = 0; first < words.count; first = end, key = "") {
        size_t width = strlen("  ") + KEY_WIDTH;
        do
            width += strlen(words.items[end++]) + strlen(", ");
        while (end < words.count && width + strlen(words.items[end]) + strlen(", ") <= LINE_WIDTH);
        row(out, key, "%s%s", be_words_join(arena, (be_words){words.items + first, end - first}),
            end < words.count ? "," : "");
    }
}

/* Each after a space. */
static const char *spelt(be_arena *arena, be_values values)
{
    const char *text = "";
    for (size_t i = 0; i < values.count; i++)
        if (*values.items[i].text && strcmp(values.items[i].name, BE_THREADS) != 0)
            text = be_format(arena, "%s %s=%s", text, values.items[i].name, values.items[i].text);
    return text;
}

static void print_sizes(be_arena *arena, const be_benchmark *benchmark, FILE *out)
{
    be_words sizes = {0};
    for (size_t i = 0; i < benchmark->size_count; i++) {
        const be_size *const size = &benchmark->sizes[i];
        const char *const file = size->file.name ? be_format(arena, " (%s)", size->file.text) : "";
        be_words_add(arena, &sizes, be_format(arena, "%" PRIu64 "%s", size->size, file));
    }
    list_rows(arena, out, "sizes", sizes);
}

static void print_problems(be_arena *arena, const be_benchmark *benchmark, FILE *out)
{
    for (size_t p = 0; p < benchmark->problem_count; p++) {
        const be_problem *const problem = &benchmark->problems[p];
        const char *const values = spelt(arena, problem->values);
        if (*values)
            row(out, p == 0 ? "parameters" : "", "%s", values + 1);
        be_words reasons = {0};
        for (size_t e = 0; e < benchmark->entrant_count; e++)
            if (problem->unsupported[e])
                be_words_add_new(arena, &reasons, problem->unsupported[e]);
        for (size_t i = 0; i < reasons.count; i++)
            row(out, "", "  skipped: %s", reasons.items[i]);
    }
}

/* A line for each variant and tuning, with its timings. */
static void print_entrants(be_arena *arena, const be_benchmark *benchmark, FILE *out)
{
    const be_entrant *const end = benchmark->entrants + benchmark->entrant_count;
    for (const be_entrant *first = benchmark->entrants, *next = first; first < end; first = next) {
        be_words timings = {0};
        for (; next < end && strcmp(next->variant, first->variant) == 0 &&
               strcmp(next->tuning.label, first->tuning.label) == 0;
             next++)
            be_words_add(arena, &timings, be_timings[next->timing].name);
        row(out, "", "  %s%s%s: %s%s", first->variant, spelt(arena, first->tuning),
            first->threads > 0 ? be_format(arena, " threads=%" PRIu32, first->threads) : "",
            be_words_join(arena, timings),
            first->unavailable ? be_format(arena, " (skipped: %s)", first->unavailable) : "");
    }
}

/* The title is left out, since it stands first. */
static void print_settings(be_arena *arena, const be_benchmark *benchmark, FILE *out)
{
    for (const be_key *key = be_keys; key->name; key++) {
        const char *const text = be_key_text(arena, key, benchmark);
        char *rest = text && key != be_key_find("title") ? be_strdup(arena, text) : NULL;
        for (const char *name = key->name; rest; name = "")
            row(out, name, "%s", strsep(&rest, "\n"));
    }
}

void be_plan_print(const be_benchmark *benchmark, FILE *out)
{
    be_arena arena = {0};
    fprintf(out, "[%s]\n", benchmark->name);
    row(out, "title", "%s", benchmark->title);
    for (size_t i = 0; i < benchmark->plugin_count; i++)
        row(out, i == 0 ? "plugin" : "extension", "%s (%s)", benchmark->plugins[i].name,
            benchmark->plugins[i].path);
    print_sizes(&arena, benchmark, out);
    print_problems(&arena, benchmark, out);
    list_rows(&arena, out, "variants", be_benchmark_variants(&arena, benchmark));
    print_entrants(&arena, benchmark, out);
    print_settings(&arena, benchmark, out);
    be_arena_free(&arena);
}

void be_keys_print(FILE *out)
{
    for (const be_key *key = be_keys; key->name; key++) {
        fprintf(out, "  %-18s %s", key->name, key->help);
        for (size_t t = 0; key == be_key_find("timings") && t < BE_TIMING_COUNT; t++)
            if (be_timings[t].on_gpu)
                fprintf(out, " %s%s", be_timings[t].name, be_timings[t].by_default ? "*" : "");
        if (key->fallback)
            fprintf(out, " (default: %s)", key->fallback);
        fputc('\n', out);
    }
}
