#include "report/formats/csv.h"

#include "model/keys.h"
#include "report/digits.h"

#include <math.h>

/* A spreadsheet runs a cell that looks like a formula, unless an apostrophe comes first. */
static void put_field(FILE *out, const char *text, char end)
{
    const bool quoted = text[strcspn(text, ",;\"\t\r\n")] != '\0';
    const char first = text[strspn(text, " \t\r\n")];
    if (quoted)
        fputc('"', out);
    if (first && strchr("=+-@", first))
        fputc('\'', out);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', out);
        fputc(*text, out);
    }
    if (quoted)
        fputc('"', out);
    fputc(end, out);
}

void be_csv_text(FILE *out, const char *text)
{
    put_field(out, text, ',');
}

void be_csv_number(FILE *out, double value)
{
    if (isfinite(value))
        fprintf(out, "%.6g", value);
    fputc(',', out);
}

void be_write_csv(FILE *out, const be_csv_file *file, const be_machine_report *reports,
                  size_t count)
{
    const bool predicted = be_run_is_predicted(reports->run);
    fprintf(out, "%s%s%s%s\n", file->columns, reports->run->machine.tag ? ",machine" : "",
            file->later_columns, predicted ? "," BE_PREDICTED_FOR : "");
    for (const be_machine_report *report = reports; report < reports + count; report++)
        for (size_t s = 0; s < report->run->sweep_count; s++) {
            const be_run *const run = report->run;
            be_arena arena = {0};
            be_sheet on = {out, &arena, run, &report->findings[s], &report->costs[s], NULL, NULL};
            if (run->machine.tag)
                on.machine = be_machine_words(&arena, &run->machine, run->sweeps[s].benchmark);
            if (predicted)
                on.predicted_for = be_what_if_text(&arena, on.findings->sweep->benchmark);
            file->put_sweep(&on);
            be_arena_free(&arena);
        }
}

void be_csv_begin_row(const be_sheet *on, const char *tuning)
{
    const be_sweep *const sweep = on->findings->sweep;
    be_csv_text(on->out, sweep->benchmark->name);
    be_csv_text(on->out, be_join(on->arena, sweep->problem->values.label, " ", tuning));
}

void be_csv_before_machine(const be_sheet *on, const char *text)
{
    be_csv_text(on->out, text);
    if (on->machine)
        be_csv_text(on->out, on->machine);
}

/* A predicted row ends with what it predicts, so that it cannot pass for a measurement when it is
 * copied elsewhere. */
void be_csv_end_row(const be_sheet *on, const char *last)
{
    put_field(on->out, last, on->predicted_for ? ',' : '\n');
    if (on->predicted_for)
        fprintf(on->out, "%s\n", on->predicted_for);
}

void be_csv_end_with_machine(const be_sheet *on, const char *last)
{
    if (on->machine)
        be_csv_text(on->out, last);
    be_csv_end_row(on, on->machine ? on->machine : last);
}

const char *be_csv_doubts(const be_sheet *on, const be_comparison *comparison, size_t point)
{
    bool found[BE_DOUBT_KINDS] = {0};
    for (size_t d = 0; d < comparison->doubts.count; d++) {
        const be_doubt *const doubt = &comparison->doubts.items[d];
        found[doubt->kind] |= point == BE_ABSENT || doubt->point == point ||
                              doubt->kind == BE_DOUBT_PARTLY_WRONG ||
                              doubt->kind == BE_DOUBT_UNVERIFIED;
    }
    const char *text = "";
    for (size_t kind = 0; kind < BE_DOUBT_KINDS; kind++)
        text = be_join(on->arena, text, " ", found[kind] ? be_doubt_names[kind] : "");
    if (point != BE_ABSENT &&
        be_disagrees(on->findings->sweep, point, &comparison->speedups[point]))
        text = be_join(on->arena, text, " ", "times-disagree");
    return text;
}

/* With no interval there is no evidence of a tie either. */
const char *be_csv_outcome(const be_speedup *speedup, const char *if_won, const char *if_lost)
{
    if (be_ahead(speedup) != BE_NO_WINNER)
        return be_ahead(speedup) == BE_CONTENDER_WINS ? if_won : if_lost;
    return be_has_interval(speedup->ratio) ? "tie" : "unclear";
}

void be_csv_winner(const be_sheet *on, const be_comparison *comparison, const be_speedup *speedup)
{
    be_csv_number(on->out, speedup->ratio.low);
    be_csv_number(on->out, speedup->ratio.high);
    be_csv_text(on->out, be_csv_outcome(speedup, comparison->variant, comparison->baseline));
    const char *margin = "";
    if (speedup->winner != BE_NO_WINNER)
        margin = "clear";
    else if (be_ahead(speedup) != BE_NO_WINNER)
        margin = be_has_interval(speedup->ratio) ? "narrow" : "estimate";
    be_csv_text(on->out, margin);
}
