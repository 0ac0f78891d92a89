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

/* With no scale for x, as bars. */
static void draw_selection(be_figure figure, const be_selection *selection,
                           const be_measure *measures, const be_scale *x)
{
    be_arena scratch = {0};
    figure.arena = &scratch;
    for (size_t m = 0; m < BE_MEASURE_KINDS; m++)
        if (x)
            be_draw_curves(&figure, selection, &measures[m], x);
        else
            be_draw_bars(&figure, selection, &measures[m]);
    if (x && selection->x && selection->series) {
        const be_measure_kind kind =
            figure.benchmark->chart.relative_to ? BE_SPEEDUP : BE_THROUGHPUT;
        be_draw_heat_maps(&figure, selection, &measures[kind], x);
    }
    be_arena_free(&scratch);
}

static void draw_problem(be_figure figure, be_selection selection, const be_measure *measures,
                         const be_sweep *sweep)
{
    be_arena *const arena = figure.arena;
    if (!selection.x) {
        const be_scale sizes = be_size_scale(arena, sweep);
        selection.size = sweep->points->size;
        draw_selection(figure, &selection, measures, sweep->point_count > 1 ? &sizes : NULL);
        return;
    }
    const be_values values = be_values_taken(arena, figure.benchmark, selection.x);
    be_scale x;
    const bool numeric = be_scale_of_values(arena, selection.x, &values, &x);
    const size_t sizes = figure.benchmark->size_count;
    const char *const stem = figure.stem;
    for (size_t p = sweep->point_count, drawn = 0; p-- > 0 && (sizes <= FEW || drawn == 0);) {
        if (sweep->points[p].refined)
            continue;
        selection.size = sweep->points[p].size;
        if (drawn++ > 0)
            figure.stem = be_format(arena, "%s-%" PRIu64, stem, selection.size);
        draw_selection(figure, &selection, measures, numeric ? &x : NULL);
    }
}

/* NULL for the default, and for a parameter with nothing to compare. */
static const char *dimension(be_arena *arena, const be_benchmark *benchmark, const char *name)
{
    return be_values_taken(arena, benchmark, name).count > 1 ? name : NULL;
}

static void draw_benchmark(be_figure common, const be_findings *findings)
{
    be_arena *const arena = common.arena;
    const be_benchmark *const benchmark = common.benchmark;
    const char *const mapped = be_map_parameter(arena, benchmark);
    if (mapped)
        be_draw_maps(common, findings, mapped);
    be_selection selection = {.findings = rebased(arena, findings),
                              .x = dimension(arena, benchmark, benchmark->chart.x),
                              .series = dimension(arena, benchmark, benchmark->chart.series)};
    /* The map stands in for the charts of each value, unless the config puts those on one chart. */
    common.covered = mapped && strcmp(mapped, BE_THREADS) != 0 && !selection.x && !selection.series;
    be_measure measures[BE_MEASURE_KINDS];
    for (size_t m = 0; m < BE_MEASURE_KINDS; m++)
        measures[m] = be_measure_make(arena, selection.findings, (be_measure_kind)m);

    /* Problems that differ only in chart.x and chart.series form a group, which shares charts. */
    be_values *const others = BE_NEW(arena, be_values, benchmark->problem_count);
    bool *const begins_group = BE_NEW(arena, bool, benchmark->problem_count);
    size_t group_count = 0;
    for (size_t s = 0; s < benchmark->problem_count; s++) {
        others[s] = be_other_values(arena, &selection, &benchmark->problems[s].values);
        size_t first = 0;
        while (!be_equal_values(&others[first], &others[s]))
            first++;
        begins_group[s] = first == s;
        group_count += begins_group[s];
    }

    for (size_t s = 0; s < benchmark->problem_count; s++) {
        const be_sweep *const sweep = findings[s].sweep;
        if (sweep->point_count == 0)
            continue;
        if (begins_group[s]) {
            selection.problem = others[s];
            draw_problem(be_figure_of(common, &selection.problem, group_count > 1), selection,
                         measures, sweep);
        }
        const be_figure figure =
            be_figure_of(common, &sweep->problem->values, benchmark->problem_count > 1);
        /* Problems that share a chart are the points of one experiment, not experiments each. */
        if (group_count == benchmark->problem_count ||
            (sweep->point_count > 1 && benchmark->problem_count <= FEW)) {
            be_draw_headline(&figure, &findings[s]);
            be_draw_scaling(&figure, &findings[s]);
            be_draw_roofline(&figure, &findings[s]);
            be_draw_breakdowns(&figure, &findings[s]);
        }
        if (benchmark->problem_count <= FEW || s + 1 == benchmark->problem_count) {
            be_draw_tunings(&figure, sweep);
            be_draw_timelines(&figure, sweep);
        }
    }
}

static bool copies_anything(const be_benchmark *benchmark)
{
    for (size_t e = 0; e < benchmark->entrant_count; e++)
        if (be_timings[benchmark->entrants[e].timing].copies)
            return true;
    return false;
}

/* The curves belong to a card, so only its first section that copies has them. They are left out of
 * a prediction, which is about another link. */
static bool shows_copy_curves(const be_run *run, const be_benchmark *benchmark)
{
    for (const be_benchmark *other = run->plan.benchmarks; other < benchmark; other++)
        if (other->device == benchmark->device && copies_anything(other))
            return false;
    return copies_anything(benchmark) && !be_is_predicted(benchmark);
}

void be_draw_charts(be_chart_folder *charts, const be_run *run, const be_findings *findings)
{
    for (size_t s = 0; s < run->sweep_count; s += run->sweeps[s].benchmark->problem_count) {
        be_arena scratch = {0};
        const be_figure common = {&scratch, charts, run, .benchmark = run->sweeps[s].benchmark};
        draw_benchmark(common, &findings[s]);
        if (shows_copy_curves(run, common.benchmark))
            be_draw_copy_curves(&common);
        be_arena_free(&scratch);
    }
}
