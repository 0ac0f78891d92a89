/* Feeds lines.gp. */
#include "plots/callouts.h"

#include "base/numbers.h"

#include <math.h>

enum {
    RIGHT_MARGIN = 20,
    SMALL_RIGHT_MARGIN = 16,
    INK_STEP = 3,
    FEW_DOTS = 3,
    WIDTH_FOR_TWO = 400
};

/* One panel, and what has been drawn in it. */
typedef struct canvas {
    be_page *page;
    const be_axis *x, *y;
    be_box box;
    double number;
    be_position *ink;
    size_t ink_count;
} canvas;

static be_position spot_of(const canvas *on, double x, double y)
{
    return (be_position){on->box.left + be_axis_share(on->x, x) * (on->box.right - on->box.left),
                         on->box.bottom - be_axis_share(on->y, y) * (on->box.bottom - on->box.top)};
}

static void add_ink(canvas *on, be_position from, be_position to)
{
    const double length = hypot(to.x - from.x, to.y - from.y);
    const int steps = isfinite(length) ? (int)(fmin(length, on->page->width) / INK_STEP) + 1 : 0;
    for (int i = 0; i < steps; i++)
        *BE_PUSH(&on->page->script.arena, on->ink, on->ink_count) = (be_position){
            from.x + (to.x - from.x) * i / steps, from.y + (to.y - from.y) * i / steps};
}

static void add_curve(canvas *on, const be_panel *panel, const be_chart_curve *curve)
{
    be_script *const script = &on->page->script;
    be_dot ends[] = {*curve->dots, *curve->dots};
    ends[0].x = on->x->range.min;
    ends[1].x = on->x->range.max;
    const be_dot *const dots = curve->flat ? ends : curve->dots;
    const size_t count = curve->flat ? BE_COUNT(ends) : curve->dot_count;

    be_push_number(script, "curve_panel", on->number);
    be_push_number(script, "curve_pen", be_page_pen(on->page, curve->pen));
    be_data_line(script, "# %s %s", be_quoted(&script->arena, curve->name),
                 panel->title ? be_quoted(&script->arena, panel->title) : "");
    for (size_t d = 0; d < count; d++) {
        const be_dot *const dot = &dots[d];
        be_data_line(script, "%.12g %.6g %.6g %.6g %d", dot->x, dot->y, dot->low, dot->high,
                     !dot->unmarked && !curve->flat);
        if (d > 0)
            add_ink(on, spot_of(on, dot[-1].x, dot[-1].y), spot_of(on, dot->x, dot->y));
    }
    be_data_line(script, "\n");
}

static void add_mark(const canvas *on, const be_chart_curve *curve, const be_crossing *crossing,
                     const be_callout *callout)
{
    be_script *const script = &on->page->script;
    const be_box box = on->box;
    const be_position centre = callout->placed ? callout->centre : callout->anchor;
    be_push_number(script, "mark_panel", on->number);
    be_push_number(script, "mark_pen", be_page_pen(on->page, curve->pen));
    be_push_number(script, "mark_x", crossing->x);
    be_push_number(script, "mark_y", crossing->y);
    be_push_number(script, "mark_low",
                   isnan(crossing->low) ? crossing->x : fmax(crossing->low, on->x->range.min));
    be_push_number(script, "mark_high",
                   isnan(crossing->high) ? crossing->x : fmin(crossing->high, on->x->range.max));
    be_push_text(script, "tag", callout->placed ? crossing->label : "");
    be_push_number(script, "tag_x",
                   be_axis_value(on->x, (centre.x - box.left) / (box.right - box.left)));
    be_push_number(script, "tag_y",
                   be_axis_value(on->y, (box.bottom - centre.y) / (box.bottom - box.top)));
    be_push_number(script, "tag_width", callout->width);
    be_push_number(script, "tag_height", callout->height);
}

/* Curves that cross at one position, at the same size, share a label. */
static size_t callout_for(const canvas *on, const be_crossing *crossing, be_callout **callouts,
                          size_t *count)
{
    const be_position anchor = spot_of(on, crossing->x, crossing->y);
    for (size_t c = 0; c < *count; c++) {
        const be_callout *const other = &(*callouts)[c];
        if (strcmp(other->text, crossing->label) == 0 &&
            hypot(other->anchor.x - anchor.x, other->anchor.y - anchor.y) < INK_STEP)
            return c;
    }
    *BE_PUSH(&on->page->script.arena, *callouts, *count) =
        (be_callout){.text = crossing->label,
                     .anchor = anchor,
                     .width = be_text_width(BE_SMALL, crossing->label) + 5,
                     .height = be_line_height(BE_SMALL) + 1};
    return *count - 1;
}

static void add_crossings(const canvas *on, const be_panel *panel)
{
    const be_chart_curve *const end = panel->curves + panel->curve_count;
    be_callout *callouts = NULL;
    size_t count = 0;
    for (const be_chart_curve *curve = panel->curves; curve < end; curve++)
        for (size_t c = 0; c < curve->crossing_count; c++)
            callout_for(on, &curve->crossings[c], &callouts, &count);
    be_place_callouts(on->box, on->ink, on->ink_count, callouts, count, on->page->small);

    for (const be_chart_curve *curve = panel->curves; curve < end; curve++)
        for (size_t c = 0; c < curve->crossing_count; c++) {
            const size_t at = callout_for(on, &curve->crossings[c], &callouts, &count);
            add_mark(on, curve, &curve->crossings[c], &callouts[at]);
            callouts[at].placed = false;
        }
}

static be_legend_symbol sample_for(const be_chart_curve *curve)
{
    if (curve->flat || curve->dots->unmarked)
        return BE_BARE_LINE;
    return curve->dot_count == 1 ? BE_LONE_MARKER : BE_MARKED_LINE;
}

/* Returns the most dots in one curve. */
static size_t survey(be_page *page, const be_line_chart *chart, be_limits *x, be_limits *y)
{
    size_t most = 0;
    for (const be_panel *panel = chart->panels; panel < chart->panels + chart->panel_count; panel++)
        for (size_t c = 0; c < panel->curve_count; c++) {
            const be_chart_curve *const curve = &panel->curves[c];
            be_page_add_to_legend(page, curve->name, curve->pen, sample_for(curve));
            most = BE_MAX(most, curve->dot_count);
            for (const be_dot *dot = curve->dots; dot < curve->dots + curve->dot_count; dot++) {
                if (!curve->flat && !isnan(dot->y))
                    be_limits_include(x, &chart->x, dot->x);
                be_limits_include(y, &chart->y, dot->y);
                /* One wild interval must not flatten the curves. */
                be_limits_include(y, &chart->y, dot->low < dot->y / 2 ? dot->y / 2 : dot->low);
                be_limits_include(y, &chart->y, dot->high > dot->y * 2 ? dot->y * 2 : dot->high);
            }
        }
    return most;
}

static be_grid grid_for(const be_page *page, const be_line_chart *chart)
{
    const size_t count = chart->panel_count;
    const size_t columns = BE_MIN(count, page->width < WIDTH_FOR_TWO ? 1 : 2);
    return (be_grid){.count = count,
                     .columns = columns,
                     .right = page->width -
                              (page->small ? (double)SMALL_RIGHT_MARGIN : (double)RIGHT_MARGIN),
                     .height = fmax(page->width, WIDTH_FOR_TWO) * (count == 1   ? 0.47
                                                                   : count == 2 ? 0.38
                                                                                : 0.28),
                     .titled = chart->panels->title != NULL};
}

void be_add_line_chart(be_chart_folder *folder, const be_caption *caption,
                       const be_line_chart *chart)
{
    be_page page;
    be_page_begin(&page, caption);
    be_script *const script = &page.script;
    be_limits x_data = BE_NO_LIMITS;
    be_limits y_data = BE_NO_LIMITS;
    const size_t most_dots = survey(&page, chart, &x_data, &y_data);
    if (x_data.min > x_data.max || y_data.min > y_data.max) {
        be_arena_free(&script->arena);
        return;
    }
    be_page_legend(&page);

    be_grid grid = grid_for(&page, chart);
    be_page_fit(&page, &grid);
    const be_axis y = be_axis_make(&script->arena, &chart->y, be_limits_padded(&chart->y, y_data),
                                   BE_UP, grid.height);
    grid.left = be_axis_margin(&y) - BE_PAGE_MARGIN + page.margin;
    const be_axis x = be_axis_make(&script->arena, &chart->x, be_limits_padded(&chart->x, x_data),
                                   BE_ACROSS, be_panel_width(&grid));
    const be_box *const boxes = be_page_panels(&page, &grid, &x, &y);
    const bool ratios = chart->y.quantity == BE_RATIO;
    be_set_number(script, "ratios", ratios);
    be_set_number(script, "marker_size",
                  fmin(fmax(be_panel_width(&grid) / (double)most_dots / 20, 0.7),
                       most_dots > FEW_DOTS ? 1 : 1.4));

    be_data_line(script, "# A block for each curve: x, y, low, high, and 1 for a marker.");
    for (size_t p = 0; p < chart->panel_count; p++) {
        const be_panel *const panel = &chart->panels[p];
        canvas on = {.page = &page, .x = &x, .y = &y, .box = boxes[p], .number = (double)p + 1};
        if (panel->title)
            be_page_panel_title(&page, on.box, panel->title);
        if (ratios)
            add_ink(&on, spot_of(&on, x.range.min, 1), spot_of(&on, x.range.max, 1));
        for (size_t c = 0; c < panel->curve_count; c++)
            add_curve(&on, panel, &panel->curves[c]);
        add_crossings(&on, panel);
    }
    be_page_end(&page, folder, be_gp_lines);
}
