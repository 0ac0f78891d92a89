#include "report/report.h"

#include "base/files.h"
#include "report/charts/charts.h"
#include "report/formats/csv.h"
#include "report/formats/formats.h"
#include "report/prose/prose.h"
#include "rule/rule.h"

/* Writes files into a folder, one after the other. After a failure it opens no more. */
typedef struct output {
    be_arena *arena;
    const char *folder;
    be_error *error;
    bool ok;
    FILE *file; /* the one that is open, or NULL */
    const char *path;
} output;

static bool close_file(output *to)
{
    if (to->file)
        to->ok = be_close_file(to->file, to->path, to->error);
    to->file = NULL;
    return to->ok;
}

/* Closes the file before it. */
static bool next_file(output *to, const char *name)
{
    if (!close_file(to))
        return false;
    to->path = be_format(to->arena, "%s/%s", to->folder, name);
    to->file = be_create_file(to->path, to->error);
    to->ok = to->file != NULL;
    return to->ok;
}

/* One machine's report, or the one that overlays several. */
static bool fill_folder(be_arena *arena, be_machine_report *reports, size_t count,
                        const char *folder, bool quiet, be_error *error)
{
    static const be_csv_file *const csv_files[] = {
        &be_results_csv, &be_crossovers_csv, &be_decisions_csv, &be_placements_csv,
        &be_costs_csv,   &be_payback_csv,    &be_tunings_csv};
    output to = {arena, folder, error, .ok = be_make_folders(folder, error)};
    const be_rule rule = be_rule_fit(arena, reports->run, count);
    if (next_file(&to, "rule.h"))
        be_write_rule_c(to.file, &rule);
    if (next_file(&to, "rule.py"))
        be_write_rule_python(to.file, &rule);
    if (next_file(&to, "rule.json"))
        be_write_rule_json(to.file, &rule);
    for (size_t f = 0; f < BE_COUNT(csv_files); f++)
        if (next_file(&to, csv_files[f]->name))
            be_write_csv(to.file, csv_files[f], reports, count);
    if (next_file(&to, "tables.md"))
        be_write_markdown(to.file, reports, count);
    if (next_file(&to, "tables.tex"))
        be_write_latex(to.file, reports, count);
    if (count == 1 && next_file(&to, "benchmark.json"))
        be_write_google(to.file, reports);
    if (!close_file(&to))
        return false;

    be_pictures overlays = {0};
    be_chart_folder *const charts =
        be_chart_folder_open(arena, be_format(arena, "%s/charts", folder));
    be_chart_folder_collect(charts, count > 1 ? &overlays : &reports->pictures);
    if (!quiet)
        be_chart_folder_show_progress(charts);
    if (count > 1)
        be_draw_overlays(charts, reports, count);
    else
        be_draw_charts(charts, reports->run, reports->findings);
    if (!be_chart_folder_draw(charts, error) || !next_file(&to, "report.html"))
        return false;
    be_write_html(to.file, reports, count, &overlays);
    return close_file(&to);
}

bool be_report_runs(const be_run *runs, size_t count, const char *folder, FILE *out,
                    be_report_style style, be_error *error)
{
    be_arena arena = {0};
    be_machine_report *const reports = BE_NEW(&arena, be_machine_report, count);
    for (size_t m = 0; m < count; m++)
        reports[m] = be_report_contents(&arena, &runs[m]);
    if (out) {
        be_print_reports(&arena, out, reports, count, style.full);
        fflush(out);
    }
    bool written = true;
    for (size_t m = 0; written && count > 1 && m < count; m++)
        written = fill_folder(&arena, &reports[m], 1,
                              be_format(&arena, "%s/machine-%s", folder, runs[m].machine.tag),
                              style.quiet, error);
    written = written && fill_folder(&arena, reports, count, folder, style.quiet, error);
    be_arena_free(&arena);
    return written;
}
