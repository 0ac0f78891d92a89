/* The same sweep on several machines, in one chart. */
#include "report/charts/charts.h"

#include "report/prose/sentences.h"

#include <math.h>

typedef struct layer {
    size_t number; /* of the machine */
    const be_machine *machine;
    const be_findings *findings;
} layer;

typedef struct overlay {
    be_figure figure;
    layer *layers;
    size_t count;
} overlay;

/* To the panel of that title, which may be a new one. */
static void add_curve(be_arena *arena, be_line_chart *chart, const char *title,
                      be_chart_curve curve)
{
    size_t p = 0;
    while (p < chart->panel_count && strcmp(chart->panels[p].title, title) != 0)
        p++;
    if (p == chart->panel_count)
        BE_PUSH(arena, chart->panels, chart->panel_count)->title = title;
    *BE_PUSH(arena, chart->panels[p].curves, chart->panels[p].curve_count) = curve;
}

static void draw(const overlay *of, const char *kind, const char *subtitle, be_line_chart *chart)
{
    be_arena *const arena = of->figure.arena;
    chart->x = be_size_scale(arena, of->layers->findings->sweep);
    chart->x.stop_count = 0; /* the other machines may have other sizes */
    const be_caption caption =
        be_caption_of(&of->figure, kind, subtitle, be_lines_key(arena, chart, ""));
    be_add_line_chart(of->figure.charts, &caption, chart);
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
            const be_sweep *const sweep = on->findings->sweep;
            be_chart_curve curve = {.name = be_machine_words(arena, on->machine),
                                    .pen = {.hue = on->number, .dash = on->number}};
            for (size_t p = 0; p < sweep->point_count; p++)
                be_add_dot(arena, &curve, &sweep->points[p], headline->speedups[p].ratio);
            be_mark_crossovers(arena, &curve, headline, true);
            if (headline->crossover_count == 0)
                continue;
            const char *const contest = be_headline_title(arena, on->findings);
            be_names_add(arena, &contests, contest);
            add_curve(arena, &chart,
                      be_format(arena, "%s: %s", be_timings[headline->timing].name, contest),
                      curve);
        }
    draw(of, "headline", be_format(arena, "%s, on each machine", be_names_list(arena, &contests)),
         &chart);
}

/* A panel for each timing, a hue for each variant and a dash for each machine. */
static void draw_measure(const overlay *of, be_measure_kind kind)
{
    be_arena *const arena = of->figure.arena;
    const be_findings *const first = of->layers->findings;
    const be_measure measure = be_measure_make(arena, first - first->sweep->problem_index, kind);
    be_line_chart chart = {.y = measure.scale};
    chart.y.log = true;
    be_names variants = {0};
    for (size_t rank = 0; rank < BE_TIMING_COUNT; rank++)
        for (const layer *on = of->layers; on < of->layers + of->count; on++) {
            const be_tracks tracks = be_fastest_tracks(arena, on->findings);
            for (const be_track *track = tracks.items; track < tracks.items + tracks.count;
                 track++) {
                const be_entrant *const entrant = track->entrant;
                if (entrant->timing != be_timing_shown_at(rank) ||
                    !be_measure_shows(&measure, track))
                    continue;
                be_chart_curve curve = {
                    .name = be_format(arena, "%s on %s", entrant->variant, on->machine->tag),
                    .pen = {.hue = be_names_add(arena, &variants, entrant->variant),
                            .dash = on->number}};
                for (size_t r = 0; r < track->reading_count; r++)
                    be_add_dot(arena, &curve,
                               &on->findings->sweep->points[track->readings[r].point],
                               be_measure_of(&measure, &track->readings[r]));
                add_curve(arena, &chart, be_timing_words(arena, entrant->timing), curve);
            }
        }
    draw(of, measure.name,
         be_format(arena, "%s on each machine, with each variant at its fastest tuning",
                   chart.y.title),
         &chart);
}

/* A sweep of one size: a bar for each variant, timing and machine. */
static void draw_bars(const overlay *of)
{
    be_arena *const arena = of->figure.arena;
    be_bar_chart chart = {.x = {.title = "Time of a call", .quantity = BE_SECONDS}};
    for (size_t rank = 0; rank < BE_TIMING_COUNT; rank++)
        for (const layer *on = of->layers; on < of->layers + of->count; on++) {
            const be_tracks tracks = be_fastest_tracks(arena, on->findings);
            for (const be_track *track = tracks.items; track < tracks.items + tracks.count;
                 track++) {
                if (track->entrant->timing != be_timing_shown_at(rank))
                    continue;
                const be_row row = {.heading = be_timing_words(arena, track->entrant->timing),
                                    .name = be_format(arena, "%s on %s", track->entrant->variant,
                                                      on->machine->tag)};
                be_add_figure_row(arena, &chart, row, (be_pen){.hue = on->number},
                                  be_time_of(on->findings->sweep, 0, track->readings->entrant));
            }
        }
    be_draw_rows(&of->figure, "time",
                 be_at_size(&of->figure, chart.x.title, of->layers->findings->sweep->points->size),
                 "", &chart);
}

static void draw_sweep(overlay *of, const be_machine_report *reports, size_t count,
                       const be_sweep *sweep)
{
    be_arena *const arena = of->figure.arena;
    bool one_size = true;
    for (size_t m = 0; m < count; m++) {
        const be_run *const run = reports[m].run;
        const be_sweep *const twin =
            be_run_find(run, sweep->benchmark->name, sweep->problem->values.label);
        if (!twin)
            continue;
        *BE_PUSH(arena, of->layers, of->count) =
            (layer){m, &run->machine, &reports[m].findings[twin - run->sweeps]};
        one_size &= twin->point_count == 1 && twin->points->size == sweep->points->size;
        of->figure.machine =
            be_join(arena, of->figure.machine, ". ", be_machine_words(arena, &run->machine));
    }
    if (of->count < 2 || of->layers->findings->sweep != sweep)
        return;
    if (one_size) {
        draw_bars(of);
        return;
    }
    draw_headlines(of);
    draw_measure(of, BE_TIME);
    draw_measure(of, BE_THROUGHPUT);
}

void be_draw_overlays(be_chart_folder *charts, const be_machine_report *reports, size_t count)
{
    for (const be_machine_report *report = reports; report < reports + count; report++)
        for (size_t s = 0; s < report->run->sweep_count; s++) {
            const be_sweep *const sweep = &report->run->sweeps[s];
            const be_benchmark *const benchmark = sweep->benchmark;
            be_arena arena = {0};
            overlay of = {.figure = {.arena = &arena,
                                     .charts = charts,
                                     .run = report->run,
                                     .benchmark = benchmark,
                                     .stem = benchmark->problem_count > 1
                                                 ? be_sweep_name(&arena, sweep)
                                                 : benchmark->name,
                                     .title = be_sweep_title(&arena, sweep),
                                     .machine = ""}};
            draw_sweep(&of, reports, count, sweep);
            be_arena_free(&arena);
        }
}
