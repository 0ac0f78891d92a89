/* Decides which charts a run gets. */
#include "report/charts/charts.h"

#include <inttypes.h>

/* Up to this many sizes each get charts against a parameter, and up to this many problems their
 * timelines. Of more, only the last does. */
enum { FEW = 4 };

/* The same sweeps, analysed against the variant that chart.relative_to names. */
static const be_findings *rebased(be_arena *arena, const be_findings *findings)
{
    const be_benchmark *const own = findings->sweep->benchmark;
    if (!own->chart.relative_to || strchr(own->chart.relative_to, '='))
        return findings;
    be_benchmark *const benchmark = BE_NEW(arena, be_benchmark, 1);
    *benchmark = *own;
    benchmark->baseline = own->chart.relative_to;
    be_sweep *const sweeps = BE_NEW(arena, be_sweep, own->problem_count);
    be_findings *const again = BE_NEW(arena, be_findings, own->problem_count);
    for (size_t s = 0; s < own->problem_count; s++) {
        sweeps[s] = *findings[s].sweep;
        sweeps[s].benchmark = benchmark;
        again[s] = be_analyse(arena, &sweeps[s]);
    }
    return again;
}

static be_names values_of(be_arena *arena, const be_benchmark *benchmark, const char *name)
{
    be_names values = {0};
    for (size_t i = 0; i < benchmark->problem_count + benchmark->entrant_count; i++) {
        const be_values *const settings =
            i < benchmark->problem_count
                ? &benchmark->problems[i].values
                : &benchmark->entrants[i - benchmark->problem_count].tuning;
        const char *const value = be_label_value(arena, settings->label, name);
        if (value)
            be_names_add(arena, &values, value);
    }
    return values;
}

/* `problem` tells the figure from those of the benchmark's other problems, if it has siblings. */
static be_figure figure_of(be_figure common, const char *problem, bool has_siblings)
{
    common.stem = be_join(common.arena, common.benchmark->name, "-", has_siblings ? problem : "");
    common.title = be_join(common.arena, common.benchmark->title, ": ",
                           be_setting_words(common.arena, problem));
    return common;
}

/* With no scale for x, as bars. */
static void draw_slice(be_figure figure, const be_slice *slice, const be_measure *measures,
                       const be_scale *x)
{
    be_arena scratch = {0};
    figure.arena = &scratch;
    for (size_t m = 0; m < BE_MEASURE_KINDS; m++)
        if (x)
            be_draw_curves(&figure, slice, &measures[m], x);
        else
            be_draw_bars(&figure, slice, &measures[m]);
    if (x && slice->x && slice->series) {
        const be_measure_kind kind =
            figure.benchmark->chart.relative_to ? BE_SPEEDUP : BE_THROUGHPUT;
        be_draw_heat_maps(&figure, slice, &measures[kind], x);
    }
    be_arena_free(&scratch);
}

static void draw_problem(be_figure figure, be_slice slice, const be_measure *measures,
                         const be_sweep *sweep)
{
    be_arena *const arena = figure.arena;
    if (!slice.x) {
        const be_scale sizes = be_size_scale(arena, sweep);
        slice.size = sweep->points->size;
        draw_slice(figure, &slice, measures, sweep->point_count > 1 ? &sizes : NULL);
        return;
    }
    const be_names values = values_of(arena, figure.benchmark, slice.x);
    be_scale x;
    const bool numeric = be_scale_of_words(arena, slice.x, &values, &x);
    const size_t sizes = figure.benchmark->size_count;
    const char *const stem = figure.stem;
    for (size_t p = sweep->point_count, drawn = 0; p-- > 0 && (sizes <= FEW || drawn == 0);) {
        if (sweep->points[p].refined)
            continue;
        slice.size = sweep->points[p].size;
        if (drawn++ > 0)
            figure.stem = be_format(arena, "%s-%" PRIu64, stem, slice.size);
        draw_slice(figure, &slice, measures, numeric ? &x : NULL);
    }
}

/* NULL for the default, and for a parameter with nothing to compare. */
static const char *dimension(be_arena *arena, const be_benchmark *benchmark, const char *name)
{
    return values_of(arena, benchmark, name).count > 1 ? name : NULL;
}

static void draw_benchmark(be_figure common, const be_findings *findings)
{
    be_arena *const arena = common.arena;
    const be_benchmark *const benchmark = common.benchmark;
    be_slice slice = {.findings = rebased(arena, findings),
                      .x = dimension(arena, benchmark, benchmark->chart.x),
                      .series = dimension(arena, benchmark, benchmark->chart.series)};
    be_measure measures[BE_MEASURE_KINDS];
    for (size_t m = 0; m < BE_MEASURE_KINDS; m++)
        measures[m] = be_measure_make(arena, slice.findings, (be_measure_kind)m);

    be_names problems = {0};
    size_t *const groups = BE_NEW(arena, size_t, benchmark->problem_count);
    for (size_t s = 0; s < benchmark->problem_count; s++)
        groups[s] = be_names_add(
            arena, &problems, be_slice_residue(arena, &slice, benchmark->problems[s].values.label));

    for (size_t s = 0, drawn = 0; s < benchmark->problem_count; s++) {
        const be_sweep *const sweep = findings[s].sweep;
        if (sweep->point_count == 0)
            continue;
        if (groups[s] == drawn) {
            slice.problem = problems.items[drawn++];
            draw_problem(figure_of(common, slice.problem, problems.count > 1), slice, measures,
                         sweep);
        }
        const be_figure figure =
            figure_of(common, sweep->problem->values.label, benchmark->problem_count > 1);
        /* Problems that share a chart are the points of one experiment, not experiments each. */
        if (problems.count == benchmark->problem_count ||
            (sweep->point_count > 1 && benchmark->problem_count <= FEW)) {
            be_draw_headline(&figure, &findings[s]);
            be_draw_scaling(&figure, &findings[s]);
            be_draw_roofline(&figure, &findings[s]);
            be_draw_breakdowns(&figure, &findings[s]);
        }
        if (benchmark->problem_count <= FEW || s + 1 == benchmark->problem_count)
            be_draw_timelines(&figure, sweep);
    }
}

void be_draw_charts(be_chart_folder *charts, const be_run *run, const be_findings *findings)
{
    for (size_t s = 0; s < run->sweep_count; s += run->sweeps[s].benchmark->problem_count) {
        be_arena scratch = {0};
        draw_benchmark((be_figure){.arena = &scratch,
                                   .charts = charts,
                                   .run = run,
                                   .machine = be_machine_words(&scratch, &run->machine),
                                   .benchmark = run->sweeps[s].benchmark},
                       &findings[s]);
        be_arena_free(&scratch);
    }
}
