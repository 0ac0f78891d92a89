/* Feeds bars.gp. */
#include "plots/page.h"

#include <math.h>

enum {
    ROW_HEIGHT = 17,
    THIN_HEIGHT = 5,
    HEADING_HEIGHT = 20,
    PADDING = 4,
    RIGHT_MARGIN = 20,
    STRIP_INSET = 2,
    NARROWEST_OUTLINED = 3
};

static bool opens_group(const be_bar_chart *chart, size_t r)
{
    return r == 0 || strcmp(chart->rows[r].heading, chart->rows[r - 1].heading) != 0;
}

static double height_of(const be_row *row)
{
    return row->thin ? THIN_HEIGHT : ROW_HEIGHT;
}

/* Thin rows stand a little apart from others, so that the names at their edges have room. */
static double gap_above(const be_bar_chart *chart, size_t r)
{
    const bool after_thin = r > 0 && chart->rows[r - 1].thin;
    if (opens_group(chart, r))
        return HEADING_HEIGHT + PADDING * (after_thin + chart->rows[r].thin);
    return after_thin != chart->rows[r].thin ? PADDING : 0;
}

typedef struct survey {
    be_limits data;
    double height, widest_name, widest_value;
} survey;

static survey survey_of(be_page *page, const be_bar_chart *chart)
{
    survey found = {.data = BE_NO_LIMITS, .height = PADDING};
    for (size_t r = 0; r < chart->row_count; r++) {
        const be_row *const row = &chart->rows[r];
        found.height += gap_above(chart, r) + height_of(row);
        found.widest_name = fmax(found.widest_name, be_text_width(BE_SMALL, row->name));
        if (row->value)
            found.widest_value = fmax(found.widest_value, be_text_width(BE_SMALL, row->value));
        for (const be_bar *bar = row->bars; bar < row->bars + row->bar_count; bar++) {
            if (chart->x.log) /* a linear scale starts at zero anyway */
                be_limits_include(&found.data, &chart->x, bar->from);
            be_limits_include(&found.data, &chart->x, bar->to);
            be_limits_include(&found.data, &chart->x, bar->low);
            be_limits_include(&found.data, &chart->x, bar->high);
            if (bar->kind)
                be_page_add_to_legend(page, bar->kind, bar->pen, BE_PATCH);
        }
    }
    return found;
}

/* Leaves room for the values on the right, and on a log scale a stub of the shortest bar. */
static be_axis axis_for(be_arena *arena, const be_scale *scale, survey found, double length)
{
    be_axis axis = {.range = be_limits_padded(scale, found.data), .log = scale->log};
    const double spare = fmin(found.widest_value / length, 0.5);
    const be_limits range = {scale->log ? be_axis_value(&axis, -0.04) : axis.range.min,
                             be_axis_value(&axis, 1 / (1 - spare))};
    return be_axis_make(arena, scale, range, BE_ACROSS, length);
}

static void add_bars(be_page *page, const be_scale *scale, const be_axis *x, be_box box, double y,
                     const be_row *row)
{
    be_script *const script = &page->script;
    const double length = box.right - box.left;
    const double base = scale->log && scale->quantity == BE_RATIO ? 1 : x->range.min;
    double end = base;
    for (const be_bar *bar = row->bars; bar < row->bars + row->bar_count; bar++) {
        const double from = isnan(bar->from) ? base : bar->from;
        const double width = fabs(be_axis_share(x, bar->to) - be_axis_share(x, from)) * length;
        be_data_line(script, "%g %.6g %.6g %.6g %.6g %g %d %g # %s %s", y - box.top, from, bar->to,
                     bar->low, bar->high, be_page_pen(page, bar->pen), width >= NARROWEST_OUTLINED,
                     height_of(row), be_quoted(&script->arena, row->heading),
                     be_quoted(&script->arena, row->name));
        /* A whisker may be too long for any axis. The value then follows the bar itself. */
        end = fmax(end, be_axis_share(x, bar->high) <= 1 ? fmax(bar->to, bar->high) : bar->to);
    }
    if (row->value)
        be_page_text(page, BE_SMALL, BE_LEFT, box.left + be_axis_share(x, end) * length + PADDING,
                     y, row->value);
}

static void add_rows(be_page *page, const be_bar_chart *chart, const be_axis *x, be_box box)
{
    be_arena *const arena = &page->script.arena;
    double y = box.top - STRIP_INSET;
    double last_name = -INFINITY;
    for (size_t r = 0; r < chart->row_count; r++) {
        const be_row *const row = &chart->rows[r];
        y += gap_above(chart, r);
        if (opens_group(chart, r)) {
            const double middle = y - (row->thin ? PADDING : 0) - HEADING_HEIGHT / 2.0;
            be_push_number(&page->script, "heading_y", middle);
            be_page_text(
                page, BE_HEADING, BE_LEFT, BE_PAGE_MARGIN + PADDING, middle,
                be_shorten(arena, BE_HEADING, row->heading, box.right - BE_PAGE_MARGIN - PADDING));
        }
        const double middle = y + height_of(row) / 2;
        if (middle - last_name >= be_line_height(BE_SMALL)) {
            last_name = middle;
            be_page_text(page, BE_SMALL, BE_RIGHT, box.left - BE_TICK_GAP, middle,
                         be_shorten(arena, BE_SMALL, row->name,
                                    box.left - BE_TICK_GAP - BE_PAGE_MARGIN + 1));
        }
        add_bars(page, &chart->x, x, box, middle, row);
        y += height_of(row);
    }
}

void be_add_bar_chart(be_chart_folder *folder, const be_caption *caption, const be_bar_chart *chart)
{
    be_page page;
    be_page_begin(&page, caption);
    be_script *const script = &page.script;
    const survey found = survey_of(&page, chart);
    if (found.data.min > found.data.max) {
        be_arena_free(&script->arena);
        return;
    }
    be_page_legend(&page);

    const be_grid grid = {.count = 1,
                          .columns = 1,
                          .left = BE_PAGE_MARGIN + fmin(found.widest_name, 0.42 * page.width) +
                                  BE_TICK_GAP,
                          .right = page.width - RIGHT_MARGIN,
                          .height = found.height};
    const be_axis x = axis_for(&script->arena, &chart->x, found, be_panel_width(&grid));
    const be_box box = *be_page_panels(&page, &grid, &x, NULL);
    be_set_number(script, "heading_left", BE_PAGE_MARGIN);
    be_set_number(script, "ratios", chart->x.quantity == BE_RATIO);

    be_data_line(script, "# A line for each bar: points from the top, from, to, low, high, pen, "
                         "1 for an outline, and the row's height.");
    add_rows(&page, chart, &x, box);
    be_page_end(&page, folder, be_gp_bars);
}
