#include "plan/print.h"

#include "plan/references.h"

#include <inttypes.h>
#include <string.h>

enum { KEY_WIDTH = 17, LINE_WIDTH = 100 };

#define ROW(out, key, format, ...) fprintf(out, "  %-*s " format "\n", KEY_WIDTH, key, __VA_ARGS__)

static void list_rows(FILE *out, const char *key, be_words words)
{
    int column = fprintf(out, "  %-*s", KEY_WIDTH, key);
    for (size_t i = 0; i < words.count; i++) {
        if (i > 0 && (size_t)column + strlen(words.items[i]) + strlen(", ") > LINE_WIDTH)
            column = fprintf(out, "\n  %-*s", KEY_WIDTH, "") - 1;
        column += fprintf(out, " %s%s", words.items[i], i + 1 < words.count ? "," : "\n");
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
    list_rows(out, "sizes", sizes);
}

static void print_problems(be_arena *arena, const be_benchmark *benchmark, FILE *out)
{
    for (size_t p = 0; p < benchmark->problem_count; p++) {
        const be_problem *const problem = &benchmark->problems[p];
        const char *const values = spelt(arena, problem->values);
        if (*values)
            ROW(out, p == 0 ? "parameters" : "", "%s", values + 1);
        be_words reasons = {0};
        for (size_t e = 0; e < benchmark->entrant_count; e++)
            if (problem->unsupported[e])
                be_words_add_new(arena, &reasons, problem->unsupported[e]);
        for (size_t i = 0; i < reasons.count; i++)
            ROW(out, "", "  skipped: %s", reasons.items[i]);
    }
}

/* A line for each variant and tuning, with its timings. */
static void print_entrants(be_arena *arena, const be_benchmark *benchmark, FILE *out)
{
    for (size_t e = 0; e < benchmark->entrant_count;) {
        const be_entrant *const first = &benchmark->entrants[e];
        be_words timings = {0};
        while (e < benchmark->entrant_count && be_same_code(first, &benchmark->entrants[e]) &&
               first->threads == benchmark->entrants[e].threads)
            be_words_add(arena, &timings, be_timings[benchmark->entrants[e++].timing].name);
        ROW(out, "", "  %s%s%s: %s%s", first->variant, spelt(arena, first->tuning),
            first->threads > 0 ? be_format(arena, " threads=%" PRIu32, first->threads) : "",
            be_words_join(arena, timings),
            first->unavailable ? be_format(arena, " (skipped: %s)", first->unavailable) : "");
        if (first->program.path)
            ROW(out, "", "    \"%s\"", be_words_join_with(arena, first->program.words, "\" \""));
    }
}

static void print_settings(be_arena *arena, const be_benchmark *benchmark, FILE *out)
{
    for (const be_key *key = be_keys; key->name; key++) {
        const char *const text = be_key_text(arena, key, benchmark);
        char *rest = text ? be_strdup(arena, text) : NULL;
        for (const char *name = key->name; rest; name = "")
            ROW(out, name, "%s", strsep(&rest, "\n"));
    }
}

void be_plan_print(const be_benchmark *benchmark, FILE *out)
{
    be_arena arena = {0};
    fprintf(out, "[%s]\n", benchmark->name);
    for (size_t i = 0; i < benchmark->plugin_count; i++)
        ROW(out,
            be_runs_programs(benchmark) ? "program"
            : i == 0                    ? "plugin"
                                        : "extension",
            "%s (%s)", benchmark->plugins[i].name, benchmark->plugins[i].path);
    print_sizes(&arena, benchmark, out);
    print_problems(&arena, benchmark, out);
    list_rows(out, "variants", be_benchmark_variants(&arena, benchmark));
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
