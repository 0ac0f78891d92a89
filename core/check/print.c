#include "check/findings.h"

#include "base/numbers.h"
#include "report/layout.h"

enum { MARGIN = 2, HANG = 4 };

static const char *result_of(const be_findings *findings, const be_standing *standing)
{
    if (standing->status == BE_STATUS_SKIPPED)
        return "not checked";
    if (standing->status != BE_STATUS_OK)
        return be_status_names[standing->status];
    if (findings->cut_short)
        return "unfinished";
    return findings->hooks_failed ? "unproven" : "ok";
}

static const char *reach_of(be_arena *arena, const be_standing *standing)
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

static void print_standings(const be_findings *findings, FILE *out)
{
    const be_standing *const end = findings->standings + findings->agenda.variant_count;
    int width = (int)strlen("variant");
    for (const be_standing *standing = findings->standings; standing < end; standing++)
        width = BE_MAX(width, (int)strlen(standing->variant->name));
    fprintf(out, "  %-*s   %-11s   %6s   %s\n", width, "variant", "result", "points", "sizes");
    for (const be_standing *standing = findings->standings; standing < end; standing++) {
        fprintf(out, "  %-*s   ", width, standing->variant->name);
        if (standing->status == BE_STATUS_OK)
            fprintf(out, "%-11s   %6s   %s\n", result_of(findings, standing),
                    be_grouped(standing->points).text, reach_of(findings->arena, standing));
        else
            fprintf(out, "%s\n", result_of(findings, standing));
    }
}

static void print_list(const char *heading, be_words lines, FILE *out)
{
    if (lines.count > 0)
        fprintf(out, "\n%s\n", heading);
    for (size_t i = 0; i < lines.count; i++)
        be_print_paragraph(out, MARGIN, HANG, lines.items[i]);
}

/* What a variant's row does not vouch for, or NULL. */
static const char *gap_of(be_arena *arena, const be_standing *standing)
{
    const char *const name = standing->variant->name;
    if (standing->obstacle)
        return be_format(arena, "%s: %s", name, standing->obstacle);
    if (standing->status == BE_STATUS_SKIPPED && standing->skip)
        return be_format(arena, "%s: every point was skipped, such as %s", name, standing->skip);
    if (standing->status == BE_STATUS_OK && standing->skips > 0)
        return be_format(arena, "%s: %s skipped point%s %s", name, be_grouped(standing->skips).text,
                         standing->skips > 1 ? "s, such as" : ",", standing->skip);
    return NULL;
}

static be_words gaps_of(const be_findings *findings)
{
    be_arena *const arena = findings->arena;
    be_words gaps = {0};
    for (size_t i = 0; i < findings->agenda.variant_count; i++) {
        const be_standing *const standing = &findings->standings[i];
        const char *const gap = gap_of(arena, standing);
        if (gap)
            be_words_add(arena, &gaps, gap);
        if (standing->is_reference && standing->status == BE_STATUS_OK)
            be_words_add(arena, &gaps,
                         be_format(arena,
                                   "%s: whether its answers are the ones you meant, since it "
                                   "is the reference",
                                   standing->variant->name));
    }
    if (findings->cut_short)
        be_words_add(arena, &gaps, "all that would have come after the workload's failure");
    else if (findings->rejected == 0 && !findings->hooks_failed && findings->passed_count > 0)
        be_words_add(arena, &gaps, "whether a spoiled output is rejected");
    return gaps;
}

static void print_failures(const be_findings *findings, FILE *out)
{
    if (findings->failure_count > 0)
        fputs("\nFailures\n", out);
    for (size_t i = 0; i < findings->failure_count; i++) {
        const be_failure *const failure = &findings->failures[i];
        be_print_paragraph(
            out, MARGIN, HANG,
            be_format(findings->arena, "%s, at %s", failure->culprit, failure->place));
        be_print_verbatim(out, HANG, HANG + MARGIN, failure->cause);
        be_print_verbatim(out, HANG, HANG,
                          be_format(findings->arena, "To repeat: %s", failure->command));
    }
}

void be_print_findings(const be_findings *findings, FILE *out)
{
    be_arena *const arena = findings->arena;
    const be_plugin_spec *const plugin = findings->agenda.plugin;
    be_print_verbatim(out, 0, 0,
                      be_format(arena, "%s%s%s", plugin->file.path, findings->gpu ? ", on " : "",
                                findings->gpu ? findings->gpu : ""));
    fputc('\n', out);
    print_standings(findings, out);
    if (findings->rejected > 0 && !findings->hooks_failed)
        fprintf(out, "\n  %s spoiled outputs were rejected.\n",
                be_grouped(findings->rejected).text);
    if (findings->passed_count > 0 && !findings->cut_short)
        print_list("Varied", findings->agenda.varied, out);
    print_list("Not checked", gaps_of(findings), out);
    print_list("Warnings", findings->warnings, out);
    print_failures(findings, out);
    fputc('\n', out);
}
