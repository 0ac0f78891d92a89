#include "check/checker.h"

#include "base/numbers.h"
#include "base/terminal.h"

enum { MARGIN = 2, HANG = 4 };

static const char *result_of(const be_checker *checker, const be_variant_summary *standing)
{
    if (standing->status == BE_STATUS_SKIPPED)
        return "not checked";
    if (standing->status != BE_STATUS_OK)
        return be_status_names[standing->status];
    if (checker->cut_short)
        return "unfinished";
    return checker->hooks_failed ? "unproven" : "ok";
}

static const char *reach_of(be_arena *arena, const be_variant_summary *standing)
{
    const be_label least = be_grouped(standing->least);
    const char *const sizes =
        standing->least == standing->most
            ? be_strdup(arena, least.text)
            : be_format(arena, "%s to %s", least.text, be_grouped(standing->most).text);
    return standing->sanitized == 0 ? sizes
                                    : be_format(arena, "%s; %s calls sanitized, up to %s", sizes,
                                                be_grouped(standing->sanitized).text,
                                                be_grouped(standing->most_sanitized).text);
}

static void print_standings(const be_checker *checker, FILE *out)
{
    const be_variant_summary *const end = checker->standings + checker->agenda.variant_count;
    int width = (int)strlen("variant");
    for (const be_variant_summary *standing = checker->standings; standing < end; standing++)
        width = BE_MAX(width, (int)strlen(standing->variant->name));
    fprintf(out, "  %-*s   %-11s   %6s   %s\n", width, "variant", "result", "points", "sizes");
    for (const be_variant_summary *standing = checker->standings; standing < end; standing++) {
        fprintf(out, "  %-*s   ", width, standing->variant->name);
        if (standing->status == BE_STATUS_OK)
            fprintf(out, "%-11s   %6s   %s\n", result_of(checker, standing),
                    be_grouped(standing->points).text, reach_of(checker->arena, standing));
        else
            fprintf(out, "%s\n", result_of(checker, standing));
    }
}

static void print_list(const char *heading, be_words lines, FILE *out)
{
    if (lines.count > 0)
        fprintf(out, "\n%s\n", heading);
    for (size_t i = 0; i < lines.count; i++)
        be_print_paragraph(out, MARGIN, HANG, lines.items[i]);
}

/* Lines of the form "KEY: WORD, WORD", in the making. */
typedef struct groups {
    be_arena *arena;
    be_words keys;
    be_words *words; /* one list for each key */
    size_t count;
} groups;

static void add_to_group(groups *self, const char *key, const char *word)
{
    be_words_add_new(self->arena, &self->keys, key);
    if (self->count < self->keys.count)
        *BE_PUSH(self->arena, self->words, self->count) = (be_words){0};
    be_words_add_new(self->arena, &self->words[be_words_find(self->keys, key)], word);
}

static void add_values(groups *self, const be_values *values)
{
    for (size_t i = 0; i < values->count; i++)
        add_to_group(self, values->items[i].name, values->items[i].text);
}

/* From the points that passed, and not from the agenda: some were never reached. */
static be_words varied_in(const be_checker *checker)
{
    be_arena *const arena = checker->arena;
    groups by_name = {.arena = arena};
    for (size_t i = 0; i < checker->passed_count; i++) {
        const be_entrant_point point = checker->passed[i].point;
        const be_entrant *const entrant = be_entrant_at(checker, point);
        add_values(&by_name, &be_benchmark_at(checker, point)->problems[point.problem].values);
        add_values(&by_name, &entrant->tuning);
        if (entrant->threads)
            add_to_group(&by_name, "threads", be_format(arena, "%u", entrant->threads));
    }
    be_words lines = {0};
    for (size_t i = 0; i < by_name.count; i++)
        if (by_name.words[i].count > 1)
            be_words_add(arena, &lines,
                         be_format(arena, "%s = %s", by_name.keys.items[i],
                                   be_words_join(arena, by_name.words[i])));
    return lines;
}

/* What a variant's row does not vouch for, or NULL. */
static const char *gap_of(be_arena *arena, const be_variant_summary *standing)
{
    if (standing->obstacle)
        return standing->obstacle;
    if (standing->status == BE_STATUS_SKIPPED && standing->skip)
        return be_format(arena, "every point was skipped, such as %s", standing->skip);
    if (standing->status == BE_STATUS_OK && standing->skips > 0)
        return be_format(arena, "%s skipped point%s %s", be_grouped(standing->skips).text,
                         standing->skips > 1 ? "s, such as" : ",", standing->skip);
    return NULL;
}

static be_words gaps_in(const be_checker *checker)
{
    be_arena *const arena = checker->arena;
    groups by_gap = {.arena = arena};
    for (size_t i = 0; i < checker->agenda.variant_count; i++) {
        const be_variant_summary *const standing = &checker->standings[i];
        const char *const gap = gap_of(arena, standing);
        if (gap)
            add_to_group(&by_gap, gap, standing->variant->name);
        if (standing->is_reference && standing->status == BE_STATUS_OK)
            add_to_group(&by_gap, "whether it computes what you meant, since it is the reference",
                         standing->variant->name);
    }
    be_words lines = {0};
    for (size_t i = 0; i < by_gap.count; i++)
        be_words_add(arena, &lines,
                     be_format(arena, "%s: %s", be_words_join(arena, by_gap.words[i]),
                               by_gap.keys.items[i]));
    if (checker->cut_short)
        be_words_add(arena, &lines, "everything after the workload's failure");
    else if (checker->rejected == 0 && !checker->hooks_failed && checker->passed_count > 0)
        be_words_add(arena, &lines, "whether a corrupted output is rejected");
    return lines;
}

static void print_failures(const be_checker *checker, FILE *out)
{
    if (checker->failure_count > 0)
        fputs("\nFailures\n", out);
    for (size_t i = 0; i < checker->failure_count; i++) {
        const be_failure *const failure = &checker->failures[i];
        be_print_paragraph(
            out, MARGIN, HANG,
            be_format(checker->arena, "%s, at %s", failure->culprit, failure->place));
        be_print_verbatim(out, HANG, HANG + MARGIN, failure->cause);
        be_print_verbatim(out, HANG, HANG,
                          be_format(checker->arena, "To repeat: %s", failure->command));
    }
}

void be_checker_print(const be_checker *checker, FILE *out)
{
    be_arena *const arena = checker->arena;
    const be_plugin_spec *const plugin = checker->agenda.plugin;
    be_print_verbatim(out, 0, 0,
                      be_format(arena, "%s%s%s", plugin->file.path, checker->gpu ? ", on " : "",
                                checker->gpu ? checker->gpu : ""));
    fputc('\n', out);
    print_standings(checker, out);
    if (checker->rejected > 0 && !checker->hooks_failed)
        fprintf(out, "\n  %s corrupted outputs were rejected.\n",
                be_grouped(checker->rejected).text);
    print_list("Varied", varied_in(checker), out);
    print_list("Not checked", gaps_in(checker), out);
    print_list("Warnings", checker->warnings, out);
    print_failures(checker, out);
    fputc('\n', out);
}
