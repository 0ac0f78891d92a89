#include "check/checker.h"

#include "base/numbers.h"
#include "base/terminal.h"

enum { MARGIN = 2, HANG = 4 };

static const char *result_of(const be_checker *checker, const be_variant_summary *summary)
{
    if (summary->status == BE_STATUS_SKIPPED)
        return "not checked";
    if (summary->status != BE_STATUS_OK)
        return be_status_names[summary->status];
    if (checker->cut_short)
        return "unfinished";
    return checker->hooks_failed ? "unproven" : "ok";
}

static const char *sizes_tried(be_arena *arena, const be_variant_summary *summary)
{
    const be_label least = be_grouped(summary->least);
    const char *const sizes =
        summary->least == summary->most
            ? be_strdup(arena, least.text)
            : be_format(arena, "%s to %s", least.text, be_grouped(summary->most).text);
    return summary->sanitized == 0 ? sizes
                                   : be_format(arena, "%s; %s calls sanitized, up to %s", sizes,
                                               be_grouped(summary->sanitized).text,
                                               be_grouped(summary->most_sanitized).text);
}

static void print_summaries(const be_checker *checker, FILE *out)
{
    const be_variant_summary *const end = checker->summaries + checker->agenda.variant_count;
    int width = (int)strlen("variant");
    for (const be_variant_summary *summary = checker->summaries; summary < end; summary++)
        width = BE_MAX(width, (int)strlen(summary->variant->name));
    fprintf(out, "  %-*s   %-11s   %6s   %s\n", width, "variant", "result", "points", "sizes");
    for (const be_variant_summary *summary = checker->summaries; summary < end; summary++) {
        fprintf(out, "  %-*s   ", width, summary->variant->name);
        if (summary->status == BE_STATUS_OK)
            fprintf(out, "%-11s   %6s   %s\n", result_of(checker, summary),
                    be_grouped(summary->points).text, sizes_tried(checker->arena, summary));
        else
            fprintf(out, "%s\n", result_of(checker, summary));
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
static const char *gap_of(be_arena *arena, const be_variant_summary *summary)
{
    if (summary->obstacle)
        return summary->obstacle;
    if (summary->status == BE_STATUS_SKIPPED && summary->skip)
        return be_format(arena, "every point was skipped, such as %s", summary->skip);
    if (summary->status == BE_STATUS_OK && summary->skips > 0)
        return be_format(arena, "%s skipped point%s %s", be_grouped(summary->skips).text,
                         summary->skips > 1 ? "s, such as" : ",", summary->skip);
    return NULL;
}

static be_words gaps_in(const be_checker *checker)
{
    be_arena *const arena = checker->arena;
    groups by_gap = {.arena = arena};
    for (size_t i = 0; i < checker->agenda.variant_count; i++) {
        const be_variant_summary *const summary = &checker->summaries[i];
        const char *const gap = gap_of(arena, summary);
        if (gap)
            add_to_group(&by_gap, gap, summary->variant->name);
        if (summary->is_reference && summary->status == BE_STATUS_OK)
            add_to_group(&by_gap, "whether it computes what you meant, since it is the reference",
                         summary->variant->name);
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
    print_summaries(checker, out);
    if (checker->rejected > 0 && !checker->hooks_failed)
        fprintf(out, "\n  %s corrupted outputs were rejected.\n",
                be_grouped(checker->rejected).text);
    print_list("Varied", varied_in(checker), out);
    print_list("Not checked", gaps_in(checker), out);
    print_list("Warnings", checker->warnings, out);
    print_failures(checker, out);
    fputc('\n', out);
}
