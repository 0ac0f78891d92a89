/* The same sweep on several machines, in one chart. */
#include "report/charts/charts.h"

#include <math.h>

typedef struct layer {
    size_t number; /* of the machine */
    const char *tag, *machine;
    const be_findings *findings;
} layer;

typedef struct overlay {
    be_figure figure;
    layer *layers;
    size_t count;
} overlay;

static void draw(const overlay *of, const char *kind, const char *subtitle, be_line_chart *chart)
{
    chart->x = be_size_scale(of->figure.arena, of->layers->findings->sweep);
    chart->x.stop_count = 0; /* the other machines may have other sizes */
    be_draw_lines(&of->figure, kind, subtitle, NULL, "", chart);
}

/* A panel for each comparison and timing, and a curve for each machine. */
static void draw_headlines(const overlay *of)
{
    be_arena *const arena = of->figure.arena;
    be_line_chart chart = {.y = {.title = "Speedup", .quantity = BE_RATIO, .log = true}};
    be_names contests = {0};
    for (const layer *on = of->layers; on < of->layers + of->count; on++)
        for (size_t h = 0; h < on->findings->headline_count; h++) {
            const be_comparison *const headline = &on->findings->headlines[h];
            if (headline->crossover_count == 0 ||
                !be_is_charted(of->figure.benchmark, headline->timing))
                continue;
            const char *const contest = be_headline_title(arena, on->findings);
            be_names_add(arena, &contests, contest);
            const be_pen pen = {.hue = on->number, .dash = on->number};
            be_add_curve(arena, &chart,
                         be_format(arena, "%s: %s", be_timings[headline->timing].name, contest),
                         be_speedup_curve(arena, on->findings->sweep, headline, on->machine, pen));
        }
    draw(of, "headline", be_format(arena, "%s, on each machine", be_names_list(arena, &contests)),
         &chart);
}

/* One variant under one timing on one machine. */
typedef struct entry {
    const layer *on;
    be_series series;
    const char *name;
} entry;

/* By timing and then by machine, with each variant at its fastest tuning. */
static entry *entries_of(const overlay *of, const be_measure *measure, size_t *count)
{
    be_arena *const arena = of->figure.arena;
    entry *entries = NULL;
    for (size_t rank = 0; rank < BE_TIMING_COUNT; rank++)
        for (const layer *on = of->layers; on < of->layers + of->count; on++) {
            const be_series_list list =
                be_shown_series(arena, measure, be_fastest_series(arena, on->findings));
            for (const be_series *series = list.items; series < list.items + list.count; series++)
                if (series->entrant->timing == be_timing_shown_at(rank))
                    *BE_PUSH(arena, entries, *count) =
                        (entry){on, *series,
                                be_format(arena, "%s on %s", series->entrant->variant, on->tag)};
        }
    return entries;
}

/* A panel for each timing, a hue for each variant and a dash for each machine. */
static void draw_curves(const overlay *of, const be_measure *measure)
{
    be_arena *const arena = of->figure.arena;
    be_line_chart chart = {.y = measure->scale};
    chart.y.log = true;
    be_names variants = {0};
    size_t count = 0;
    const entry *const entries = entries_of(of, measure, &count);
    for (size_t i = 0; i < count; i++) {
        const be_series *const series = &entries[i].series;
        be_chart_curve curve = {
            .name = entries[i].name,
            .pen = {.hue = be_names_add(arena, &variants, series->entrant->variant),
                    .dash = entries[i].on->number}};
        be_add_results(arena, &curve, measure, series);
        be_add_curve(arena, &chart, be_timing_words(arena, series->entrant->timing), curve);
    }
    draw(of, measure->name,
         be_format(arena, "%s on each machine, with each variant at its fastest tuning",
                   chart.y.title),
         &chart);
}

/* A sweep of one size: a bar for each variant, timing and machine. */
static void draw_bars(const overlay *of, const be_measure *time, uint64_t size)
{
    be_arena *const arena = of->figure.arena;
    be_bar_chart chart = {.x = time->scale};
    size_t count = 0;
    const entry *const entries = entries_of(of, time, &count);
    for (const entry *bar = entries; bar < entries + count; bar++) {
        const be_row row = {.heading = be_timing_words(arena, bar->series.entrant->timing),
                            .name = bar->name};
        be_add_figure_row(arena, &chart, row, (be_pen){.hue = bar->on->number},
                          bar->series.results->time);
    }
    be_draw_rows(&of->figure, time->name, be_at_size(&of->figure, chart.x.title, size), "", &chart);
}

static void draw_sweep(overlay *of, const be_machine_report *reports, size_t count,
                       const be_sweep *sweep)
{
    be_arena *const arena = of->figure.arena;
    bool one_size = true;
    of->figure.machine = "";
    for (size_t m = 0; m < count; m++) {
        const be_run *const run = reports[m].run;
        const be_sweep *const twin = be_run_twin(run, sweep);
        if (!twin)
            continue;
        const char *const machine = be_machine_words(arena, &run->machine, twin->benchmark);
        *BE_PUSH(arena, of->layers, of->count) =
            (layer){m, run->machine.tag, machine, &reports[m].findings[twin - run->sweeps]};
        one_size &= twin->point_count == 1 && twin->points->size == sweep->points->size;
        of->figure.machine = be_join(arena, of->figure.machine, ". ", machine);
    }
    /* The first machine that has the sweep draws it for all. */
    if (of->count < 2 || of->layers->findings->sweep != sweep)
        return;
    const be_findings *const findings = of->layers->findings - sweep->problem_index;
    const be_measure time = be_measure_make(arena, findings, BE_TIME);
    const be_measure throughput = be_measure_make(arena, findings, BE_THROUGHPUT);
    if (one_size) {
        draw_bars(of, &time, sweep->points->size);
        return;
    }
    draw_headlines(of);
    draw_curves(of, &time);
    draw_curves(of, &throughput);
}

void be_draw_overlays(be_chart_folder *charts, const be_machine_report *reports, size_t count)
{
    for (const be_machine_report *report = reports; report < reports + count; report++)
        for (size_t s = 0; s < report->run->sweep_count; s++) {
            const be_sweep *const sweep = &report->run->sweeps[s];
            const be_benchmark *const benchmark = sweep->benchmark;
            be_arena arena = {0};
            const be_figure common = {
                .arena = &arena, .charts = charts, .run = report->run, .benchmark = benchmark};
            overlay of = {.figure = be_figure_of(common, &sweep->problem->values,
                                                 benchmark->problem_count > 1)};
            draw_sweep(&of, reports, count, sweep);
            be_arena_free(&arena);
        }
}
