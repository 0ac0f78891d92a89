#include "report/report.h"

#include "base/files.h"
#include "report/charts/charts.h"
#include "report/formats/formats.h"
#include "report/prose/prose.h"
#include "rule/rule.h"

static const struct {
    const char *name;
    void (*write)(FILE *out, const be_machine_report *reports, size_t count);
    bool one_machine;
} files[] = {
    {"results.csv", be_write_results, false},     {"crossovers.csv", be_write_crossovers, false},
    {"decisions.csv", be_write_decisions, false}, {"placements.csv", be_write_placements, false},
    {"costs.csv", be_write_costs, false},         {"payback.csv", be_write_payback, false},
    {"tables.md", be_write_markdown, false},      {"tables.tex", be_write_latex, false},
    {"tunings.csv", be_write_tunings, false},     {"benchmark.json", be_write_google, true}};

static bool write_rule(be_arena *arena, const be_run *runs, size_t count, const char *folder,
                       be_error *error)
{
    static const struct {
        const char *name;
        void (*write)(FILE *out, const be_rule *rule);
    } forms[] = {{"rule.h", be_write_rule_c},
                 {"rule.py", be_write_rule_python},
                 {"rule.json", be_write_rule_json}};
    const be_rule rule = be_rule_fit(arena, runs, count);
    for (size_t f = 0; f < BE_COUNT(forms); f++) {
        const char *const path = be_format(arena, "%s/%s", folder, forms[f].name);
        FILE *const file = be_create_file(path, error);
        if (file)
            forms[f].write(file, &rule);
        if (!file || !be_close_file(file, path, error))
            return false;
    }
    return true;
}

/* One machine's report, or the one that overlays several. */
static bool fill_folder(be_arena *arena, be_machine_report *reports, size_t count,
                        const char *folder, bool quiet, be_error *error)
{
    if (!be_make_folders(folder, error) || !write_rule(arena, reports->run, count, folder, error))
        return false;
    for (size_t f = 0; f < BE_COUNT(files); f++) {
        if (files[f].one_machine && count > 1)
            continue;
        const char *const path = be_format(arena, "%s/%s", folder, files[f].name);
        FILE *const file = be_create_file(path, error);
        if (file)
            files[f].write(file, reports, count);
        if (!file || !be_close_file(file, path, error))
            return false;
    }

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
    const char *const path = be_format(arena, "%s/report.html", folder);
    FILE *const page = be_chart_folder_draw(charts, error) ? be_create_file(path, error) : NULL;
    if (page)
        be_write_html(page, reports, count, &overlays);
    return page && be_close_file(page, path, error);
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
