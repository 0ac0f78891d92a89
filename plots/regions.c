/* Feeds regions.gp. */
#include "plots/page.h"

#include "base/numbers.h"

#include <math.h>

enum { RIGHT_MARGIN = 20, WIDTH_FOR_TWO = 400, COLUMNS = 240, ROWS = 80 };
enum { PATCH = 1, BORDER, POINT }; /* the first column of the data */

typedef struct canvas {
    be_page *page;
    const be_region_chart *chart;
    const be_axis *x, *y;
} canvas;

static void add_shape(const canvas *on, int kind, const size_t corners[4], double pen, bool sure)
{
    be_data_line(&on->page->script, "%d %.6g %.6g %.6g %.6g %g %d", kind,
                 be_axis_value(on->x, (double)corners[0] / COLUMNS),
                 be_axis_value(on->y, (double)corners[1] / ROWS),
                 be_axis_value(on->x, (double)corners[2] / COLUMNS),
                 be_axis_value(on->y, (double)corners[3] / ROWS), pen, sure);
}

/* Neighbours that look alike make one patch, which keeps the files small. */
static void add_patches(const canvas *on, const be_claim *claims, size_t row)
{
    for (size_t from = 0, to = 0; from < COLUMNS; from = to) {
        const be_claim claim = claims[from];
        while (to < COLUMNS && claims[to].owner == claim.owner && claims[to].sure == claim.sure)
            to++;
        if (claim.owner != BE_ABSENT)
            add_shape(on, PATCH, (size_t[]){from, row, to, row + 1},
                      be_page_pen(on->page, on->chart->owners[claim.owner].pen), claim.sure);
    }
}

static bool meet(be_claim a, be_claim b)
{
    return a.owner != b.owner && a.owner != BE_ABSENT && b.owner != BE_ABSENT;
}

/* `below` is the row before, or NULL. */
static void add_borders(const canvas *on, const be_claim *claims, const be_claim *below, size_t row)
{
    for (size_t column = 1; column < COLUMNS; column++)
        if (meet(claims[column - 1], claims[column]))
            add_shape(on, BORDER, (size_t[]){column, row, column, row + 1}, 1, true);
    for (size_t from = 0, to = 0; below && from < COLUMNS; from = ++to) {
        while (to < COLUMNS && meet(below[to], claims[to]))
            to++;
        if (to > from)
            add_shape(on, BORDER, (size_t[]){from, row, to, row}, 1, true);
    }
}

static void add_panel(const canvas *on, const be_region_panel *panel, const be_claim *claims)
{
    be_script *const script = &on->page->script;
    be_data_line(script, "# %s", be_quoted(&script->arena, panel->title));
    for (size_t row = 0; row < ROWS; row++) {
        const be_claim *const own = claims + row * COLUMNS;
        add_patches(on, own, row);
        add_borders(on, own, row > 0 ? own - COLUMNS : NULL, row);
    }
    for (const be_dot *dot = panel->dots; dot < panel->dots + panel->dot_count; dot++)
        be_data_line(script, "%d %.12g %.12g %.12g %.12g 1 1", POINT, dot->x, dot->y, dot->x,
                     dot->y);
    be_data_line(script, "\n");
}

/* Asks about the middle of each cell, and marks the owners that it finds. */
static be_claim *claims_of(be_arena *arena, const be_region_panel *panel, const be_axis *x,
                           const be_axis *y, bool *present)
{
    be_claim *const claims = BE_NEW(arena, be_claim, (size_t)ROWS * COLUMNS);
    for (size_t row = 0; row < ROWS; row++)
        for (size_t column = 0; column < COLUMNS; column++) {
            const be_claim claim =
                panel->claim(panel->context, be_axis_value(x, ((double)column + 0.5) / COLUMNS),
                             be_axis_value(y, ((double)row + 0.5) / ROWS));
            claims[row * COLUMNS + column] = claim;
            if (claim.owner != BE_ABSENT)
                present[claim.owner] = true;
        }
    return claims;
}

/* Room for the outermost dots, and for the labels of two panels side by side. */
static be_limits with_margin(const be_axis *axis)
{
    return (be_limits){be_axis_value(axis, -0.03), be_axis_value(axis, 1.03)};
}

void be_add_region_chart(be_chart_folder *folder, const be_caption *caption,
                         const be_region_chart *chart)
{
    be_axis x = {.range = BE_NO_LIMITS, .log = chart->x.log};
    be_axis y = {.range = BE_NO_LIMITS, .log = chart->y.log};
    for (size_t p = 0; p < chart->panel_count; p++)
        for (size_t d = 0; d < chart->panels[p].dot_count; d++) {
            be_limits_include(&x.range, &chart->x, chart->panels[p].dots[d].x);
            be_limits_include(&y.range, &chart->y, chart->panels[p].dots[d].y);
        }
    if (!(x.range.min < x.range.max && y.range.min < y.range.max))
        return;

    be_page page;
    be_page_begin(&page, caption);
    be_script *const script = &page.script;
    bool *const present = BE_NEW(&script->arena, bool, chart->owner_count);
    be_claim **const claims = BE_NEW(&script->arena, be_claim *, chart->panel_count);
    for (size_t p = 0; p < chart->panel_count; p++)
        claims[p] = claims_of(&script->arena, &chart->panels[p], &x, &y, present);
    be_page_pen(&page, chart->owners->pen); /* the lines that are no patch name the first pen */
    for (size_t o = 0; o < chart->owner_count; o++)
        if (present[o])
            be_page_add_to_legend(&page, chart->owners[o].name, chart->owners[o].pen, BE_PATCH);
    be_page_legend(&page);

    be_grid grid = {.count = chart->panel_count,
                    .columns = BE_MIN(chart->panel_count, page.width < WIDTH_FOR_TWO ? 1 : 2),
                    .right = page.width - RIGHT_MARGIN,
                    .height =
                        fmax(page.width, WIDTH_FOR_TWO) * (chart->panel_count > 1 ? 0.36 : 0.5),
                    .titled = true};
    be_page_fit(&page, &grid);
    const be_axis up = be_axis_make(&script->arena, &chart->y, with_margin(&y), BE_UP, grid.height);
    grid.left = be_axis_margin(&up) - BE_PAGE_MARGIN + page.margin;
    const be_axis across =
        be_axis_make(&script->arena, &chart->x, with_margin(&x), BE_ACROSS, be_panel_width(&grid));
    const be_box *const boxes = be_page_panels(&page, &grid, &across, &up);

    be_data_line(script, "# A block for each panel: 1 for a patch, 2 for a border or 3 for a "
                         "point; x and y of two corners; the pen; and 1 if it is sure.");
    for (size_t p = 0; p < chart->panel_count; p++) {
        be_page_panel_title(&page, boxes[p], chart->panels[p].title);
        add_panel(&(canvas){&page, chart, &x, &y}, &chart->panels[p], claims[p]);
    }
    be_page_end(&page, folder, be_gp_regions);
}
