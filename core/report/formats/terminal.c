#include "report/formats/formats.h"

#include "base/numbers.h"
#include "profile/print.h"
#include "report/prose/prose.h"

#include <unistd.h>

enum { INDENT = 2, HANG = 4, DEEP_HANG = 6 };
enum { SCREEN_ROWS = 40, ROWS_AROUND_TABLE = 8, FEW_NOTES = 4 };

static void print_block(be_arena *arena, FILE *out, be_text_block block)
{
    if (block.count == 0)
        return;
    be_print_paragraph(out, 0, 0, block.title);
    int lead_width = 0; /* most leads are timings, and those line up; a program has only one */
    for (be_timing timing = 0; timing < BE_TIMING_COUNT; timing++)
        if (!be_timings[timing].whole_program)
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

/* The first `most` statements of one machine's block. */
static void print_notes(be_arena *arena, FILE *out, const be_machine_report *report,
                        be_text_block block, size_t most)
{
    if (report->run->machine.tag)
        block.title = be_format(arena, "%s, on machine %s", block.title, report->run->machine.tag);
    if (block.count > most)
        block.title = be_format(arena, "%s (%zu of %zu; --full prints the rest)", block.title, most,
                                block.count);
    block.count = BE_MIN(block.count, most);
    print_block(arena, out, block);
}

static void print_times(FILE *out, const char *title, const be_table *times)
{
    be_print_paragraph(out, 0, 0, title);
    fputc('\n', out);
    be_print_table(out, times);
}

static void print_group(be_arena *arena, FILE *out, const be_sweep_group *group)
{
    be_print_heading(out, group->title);
    print_times(out, group->times_title, &group->times);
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
    print_block(arena, out, group->model_test);
}

static void print_details(be_arena *arena, FILE *out, const be_machine_report *report)
{
    for (size_t g = 0; g < report->group_count; g++)
        print_group(arena, out, &report->groups[g]);
    be_print_profiles(out, report->run);
    print_notes(arena, out, report, report->not_ok, SIZE_MAX);
    print_notes(arena, out, report, report->remarks, SIZE_MAX);
    print_notes(arena, out, report, report->warnings, SIZE_MAX);
}

/* What the short table of times cannot show gets its own table, until the screen is full. */
static void print_other_times(FILE *out, const be_machine_report *reports, size_t count)
{
    size_t rows = 0;
    size_t left_out = 0;
    for (const be_machine_report *report = reports; report < reports + count; report++)
        for (size_t g = 0; g < report->group_count; g++) {
            const be_sweep_group *const group = &report->groups[g];
            if (be_has_short_times(group->findings))
                continue;
            if (rows >= SCREEN_ROWS) {
                left_out++;
                continue;
            }
            be_print_heading(out, group->title);
            print_times(out, group->times_title, &group->times);
            rows += group->times.row_count + ROWS_AROUND_TABLE;
        }
    if (left_out > 0)
        fprintf(out, "--full prints %zu more table%s of times.\n\n", left_out,
                left_out == 1 ? "" : "s");
}

/* Failures and warnings are never cut short. */
static void print_summary(be_arena *arena, FILE *out, const be_machine_report *report)
{
    be_print_profiles(out, report->run);
    print_notes(arena, out, report, report->not_ok, report->failure_count + FEW_NOTES);
    print_notes(arena, out, report, report->remarks, FEW_NOTES);
    print_notes(arena, out, report, report->cautions, SIZE_MAX);
}

static void print_answer(be_arena *arena, FILE *out, const be_answer *answer)
{
    for (size_t t = 0; t < answer->table_count; t++) {
        be_print_heading(out, answer->tables[t].question);
        if (answer->tables[t].key)
            be_print_paragraph(out, 0, 0, answer->tables[t].key);
        fputc('\n', out);
        be_print_table(out, &answer->tables[t].table);
    }
    for (size_t d = 0; d < answer->doubts.count; d++) {
        const be_statement *const doubt = &answer->doubts.statements[d];
        be_print_paragraph(out, 0, strlen(doubt->lead) + 1,
                           be_format(arena, "%s %s", doubt->lead, doubt->text));
    }
    for (size_t i = 0; i < answer->afterword.count; i++)
        be_print_paragraph(out, 0, INDENT, answer->afterword.items[i]);
}

void be_print_reports(be_arena *arena, FILE *out, const be_machine_report *reports, size_t count,
                      bool full)
{
    const be_answer answer = be_answer_of(arena, reports, count, full ? SIZE_MAX : SCREEN_ROWS);
    for (size_t m = 0; m < count; m++)
        be_print_paragraph(out, 0, INDENT, reports[m].origin);
    fputc('\n', out);
    print_block(arena, out, answer.timings);
    for (size_t t = 0; t < answer.time_count; t++)
        print_times(out, answer.times[t].title, &answer.times[t].table);
    if (!full)
        print_other_times(out, reports, count);
    for (size_t m = 0; m < count; m++)
        if (full)
            print_details(arena, out, &reports[m]);
        else
            print_summary(arena, out, &reports[m]);
    print_answer(arena, out, &answer);
    if (!full && answer.timings.count > 0)
        fputs("For every time, interval and reason, open report.html or add --full.\n", out);
}
