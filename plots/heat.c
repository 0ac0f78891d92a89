/* Feeds heat.gp. */
#include "plots/page.h"

#include "base/numbers.h"

#include <math.h>

enum { KEY_ROOM = 78, TILE_HEIGHT = 26, LOWEST = 110, TALLEST = 300 };

/* In the unit of the colour scale. Empty if it does not fit. */
static const char *tile_label(be_arena *arena, be_tile tile, const be_axis *colour, double width,
                              double height)
{
    const double value = tile.value / colour->unit;
    const int decimals = tile.digits - 1 - (int)floor(log10(value));
    const double step = pow(10, -decimals);
    const char *const label =
        be_format(arena, "%.*f", BE_MAX(decimals, 0), round(value / step) * step);
    return be_text_width(BE_FOOTNOTE, label) < width && be_line_height(BE_FOOTNOTE) < height ? label
                                                                                             : "";
}

static void add_map(be_page *page, const be_heat_chart *chart, const be_map *map,
                    const be_axis *colour, be_box box)
{
    be_script *const script = &page->script;
    const size_t columns = chart->x.stop_count;
    const size_t rows = chart->y.stop_count;
    be_page_panel_title(page, box, map->title);
    be_data_line(script, "# %s", be_quoted(&script->arena, map->title));
    for (size_t t = 0; t < rows * columns; t++) {
        const be_tile tile = map->tiles[t];
        if (tile.value > 0 && isfinite(tile.value))
            be_data_line(script, "%zu %zu %.6g \"%s\" %.12g %.12g", t % columns + 1,
                         t / columns + 1, tile.value,
                         tile_label(&script->arena, tile, colour,
                                    (box.right - box.left) / (double)columns,
                                    (box.bottom - box.top) / (double)rows),
                         chart->x.stops[t % columns], chart->y.stops[t / columns]);
    }
    be_data_line(script, "\n");
}

void be_add_heat_chart(be_chart_folder *folder, const be_caption *caption,
                       const be_heat_chart *chart)
{
    be_limits data = BE_NO_LIMITS;
    for (size_t m = 0; m < chart->map_count; m++)
        for (size_t t = 0; t < chart->x.stop_count * chart->y.stop_count; t++)
            be_limits_include(&data, &chart->colour, chart->maps[m].tiles[t].value);
    if (!(data.max > 0))
        return;
    /* The colours span the data, but differences of a few percent must not look like a cliff. */
    data.min = fmin(data.min, 0.8 * data.max);

    be_page page;
    be_page_begin(&page, caption);
    be_script *const script = &page.script;
    const double wanted = (double)chart->y.stop_count * TILE_HEIGHT;
    be_grid grid = {.count = chart->map_count,
                    .columns = BE_MIN(chart->map_count, 2),
                    .right = page.width - KEY_ROOM,
                    .height =
                        fmin(fmax(chart->map_count > 1 ? wanted : 1.5 * wanted, LOWEST), TALLEST),
                    .titled = true};
    be_page_fit(&page, &grid);
    const be_axis y = be_axis_of_stops(&script->arena, &chart->y, BE_UP, grid.height);
    grid.left = be_axis_margin(&y);
    const be_axis x = be_axis_of_stops(&script->arena, &chart->x, BE_ACROSS, be_panel_width(&grid));
    const be_box *const boxes = be_page_panels(&page, &grid, &x, &y);

    const be_axis colour = be_axis_make(&script->arena, &chart->colour, data, BE_UP, grid.height);
    be_set_axis(script, "colour", &colour);
    be_set_number(script, "scale_left", grid.right + BE_PAGE_MARGIN);
    be_page_text(&page, BE_SMALL, BE_UPRIGHT, page.width - BE_PAGE_MARGIN - 2,
                 (boxes->top + boxes->bottom) / 2,
                 be_shorten(&script->arena, BE_SMALL, colour.title, grid.height + 50));

    be_data_line(script, "# A block for each panel: column, row, value, label, x, y.");
    for (size_t m = 0; m < chart->map_count; m++)
        add_map(&page, chart, &chart->maps[m], &colour, boxes[m]);
    be_page_end(&page, folder, be_gp_heat);
}
