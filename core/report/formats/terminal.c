#include "report/formats/formats.h"

#include "base/numbers.h"
#include "profile/print.h"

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

static void print_group(be_arena *arena, FILE *out, const be_sweep_group *group)
{
    be_print_heading(out, group->title);
    be_print_paragraph(out, 0, 0, group->times_title);
    fputc('\n', out);
    be_print_table(out, &group->times);
    print_block(arena, out, group->verdict);
    if (group->count > 1 && group->headlines.column_count > 0) {
        be_print_paragraph(out, 0, 0, group->verdict.title);
        be_print_table(out, &group->headlines);
    }
    if (isatty(fileno(out)))
        be_print_text_chart(out, group->findings);
    print_block(arena, out, group->by_threads);
    print_block(arena, out, group->against_baseline);
    print_block(arena, out, group->placements);
}

void be_print_report(be_arena *arena, FILE *out, const be_machine_report *report)
{
    be_print_paragraph(out, 0, INDENT, report->origin);
    fputc('\n', out);
    for (size_t g = 0; g < report->group_count; g++)
        print_group(arena, out, &report->groups[g]);
    be_print_profiles(out, report->run);
    print_block(arena, out, report->not_ok);
    print_block(arena, out, report->remarks);
    print_block(arena, out, report->warnings);
}
