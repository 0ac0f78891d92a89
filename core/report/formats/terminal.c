#include "report/formats/formats.h"

#include "base/numbers.h"
#include "profile/print.h"
#include "report/prose/blocks.h"
#include "report/prose/tables.h"

#include <unistd.h>

enum { INDENT = 2, HANG = 4, DEEP_HANG = 6 };

static void print_block(be_arena *arena, FILE *out, be_text_block block)
{
    if (block.count == 0)
        return;
    be_print_paragraph(out, 0, 0, block.title);
    int lead_width = 0; /* most leads are timings, and those line up */
    for (be_timing timing = 0; timing < BE_TIMING_COUNT; timing++)
        lead_width = BE_MAX(lead_width, (int)strlen(be_timings[timing].name) + 1);
    for (const be_statement *said = block.statements; said < block.statements + block.count;
         said++) {
        if (said->lead) {
            const char *const lead =
                be_format(arena, "%-*s ", lead_width, be_format(arena, "%s:", said->lead));
            be_print_paragraph(out, INDENT, INDENT + strlen(lead),
                               be_format(arena, "%s%s", lead, said->text));
        } else if (said->places.count > 0) {
            be_print_verbatim(out, INDENT, HANG, said->text);
        } else {
            be_print_paragraph(out, INDENT, HANG, said->text);
        }
        for (size_t p = 0; p < said->places.count; p++)
            be_print_paragraph(out, HANG, DEEP_HANG,
                               be_format(arena, "in %s", said->places.items[p]));
    }
    fputc('\n', out);
}

static void print_group(FILE *out, const be_sweep_group *group)
{
    be_arena arena = {0};
    be_print_heading(out, group->title);
    const char *caption = NULL;
    const be_table times = be_times_table(&arena, group->findings, group->count, &caption);
    be_print_paragraph(out, 0, 0, caption);
    fputc('\n', out);
    be_print_table(out, &times);

    const be_text_block verdict = be_verdict_block(&arena, group);
    print_block(&arena, out, verdict);
    if (group->count > 1) {
        const be_table headlines = be_headline_table(&arena, group->findings, group->count);
        if (headlines.column_count > 0)
            be_print_paragraph(out, 0, 0, verdict.title);
        be_print_table(out, &headlines);
    }
    if (isatty(fileno(out)))
        be_print_text_chart(out, group->findings);
    print_block(&arena, out, be_threads_block(&arena, group));
    print_block(&arena, out, be_baseline_block(&arena, group));
    print_block(&arena, out, be_placement_block(&arena, group));
    be_arena_free(&arena);
}

void be_print_report(FILE *out, const be_machine_report *report)
{
    const be_run *const run = report->run;
    be_arena arena = {0};
    be_print_paragraph(out, 0, INDENT, be_origin_words(&arena, run, NULL));
    fputc('\n', out);
    size_t count = 0;
    const be_sweep_group *const groups = be_sweep_groups(&arena, run, report->findings, &count);
    for (size_t c = 0; c < count; c++)
        print_group(out, &groups[c]);
    be_print_profiles(out, run);
    const be_text_block *const caveats = be_caveat_blocks(&arena, run, report->findings);
    for (size_t c = 0; c < BE_CAVEAT_BLOCKS; c++)
        print_block(&arena, out, caveats[c]);
    be_arena_free(&arena);
}
