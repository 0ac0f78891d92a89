#include "plots/page.h"

#include "base/names.h"
#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>

enum { PAGE_WIDTH = 576, BODY_SIZE = 11, SMALLEST_SIZE = 6, LARGEST_SIZE = 18 };
enum { NARROWEST_PAGE = 320, LOWEST_PANEL = 48, ABOVE_FOOTNOTES = 6, BELOW_FOOTNOTES = 8 };
/* A page lower than this, on paper, is set more tightly. */
enum { SMALL_HEIGHT = 3 * 72, NARROWEST_SMALL_PAGE = 340, BARE_MARGIN = 4, SMALL_SAMPLE = 22 };
enum { MOST_LINES = 5, PANEL_GAP = 16, SAMPLE_WIDTH = 30, KEY_GAP = 12, OVERHANG = 24 };

typedef struct be_legend_entry {
    const char *name;
    be_pen pen;
    be_legend_symbol sample;
} legend_entry;

void be_page_text(be_page *page, be_face face, be_align align, double x, double y, const char *text)
{
    be_push_text(&page->script, "text", text);
    be_push_number(&page->script, "text_x", x);
    be_push_number(&page->script, "text_y", y);
    be_push_number(&page->script, "text_face", face + 1);
    be_push_number(&page->script, "text_align", align + 1);
}

static void add_paragraph(be_page *page, be_face face, const char *text)
{
    be_arena *const arena = &page->script.arena;
    const double width = page->width - 2 * BE_PAGE_MARGIN;
    for (int line = 1; *text && line <= MOST_LINES; line++) {
        be_page_text(page, face, BE_LEFT, BE_PAGE_MARGIN, page->y + be_line_height(face) / 2,
                     line < MOST_LINES ? be_take_line(arena, face, &text, width)
                                       : be_shorten(arena, face, text, width));
        page->y += be_line_height(face);
    }
}

/* "Family", "Family,size" or ",size". Larger type is the same page with fewer points across it.
 * The SVG terminal copies the family into an attribute as it is. */
static void set_type(be_page *page, const be_chart_options *options)
{
    const char *const font = options->font;
    char *const family = be_strdup(&page->script.arena, font ? font : "");
    const char *const comma = strrchr(family, ',');
    const double asked = comma ? strtod(comma + 1, NULL) : 0;
    const double size = asked > 0 ? fmin(fmax(asked, SMALLEST_SIZE), LARGEST_SIZE) : BODY_SIZE;
    const double paper = options->width > 0 ? options->width : PAGE_WIDTH;
    const double zoom = fmin(size / BODY_SIZE, paper / (page->small ? (double)NARROWEST_SMALL_PAGE
                                                                    : (double)NARROWEST_PAGE));
    family[strcspn(family, ",\"<>&")] = '\0';
    page->width = paper / zoom;
    page->height = options->height / zoom;
    be_set_text(&page->script, "family", family[0] ? family : "Helvetica");
    be_set_number(&page->script, "zoom", zoom);
    be_set_number(&page->script, "width", page->width);
}

static bool shows(const be_page *page, be_showing showing)
{
    return showing == BE_SHOWN || (showing == BE_SHOWN_IF_ROOM && !page->small);
}

void be_page_begin(be_page *page, const be_caption *caption)
{
    const bool small = caption->options->height > 0 && caption->options->height < SMALL_HEIGHT;
    *page = (be_page){.caption = caption,
                      .small = small,
                      .margin = small ? (double)BARE_MARGIN : (double)BE_PAGE_MARGIN,
                      .y = be_line_height(BE_SMALL) / 2};
    set_type(page, caption->options);
    if (!shows(page, caption->options->title)) {
        if (caption->stamp) {
            add_paragraph(page, BE_SMALL, caption->stamp);
            page->y += BARE_MARGIN;
        }
        return;
    }
    page->y = BE_PAGE_MARGIN - 2;
    add_paragraph(page, BE_TITLE, caption->title);
    add_paragraph(page, BE_BODY, caption->subtitle);
    if (caption->stamp)
        add_paragraph(page, BE_BODY, caption->stamp);
    page->y += 8;
}

double be_page_pen(be_page *page, be_pen pen)
{
    for (size_t p = 0; p < page->pen_count; p++)
        if (page->pens[p].hue == pen.hue && page->pens[p].dash == pen.dash)
            return (double)p + 1;
    *BE_PUSH(&page->script.arena, page->pens, page->pen_count) = pen;
    be_push_number(&page->script, "pen_hue", (double)(pen.hue % BE_DISTINCT_HUES + 1));
    be_push_number(&page->script, "pen_shade",
                   pen.hues > BE_DISTINCT_HUES ? (double)pen.hue / (double)(pen.hues - 1) : -1);
    return (double)be_push_number(&page->script, "pen_dash",
                                  (double)(pen.dash % BE_DISTINCT_DASHES + 1));
}

void be_page_add_to_legend(be_page *page, const char *name, be_pen pen, be_legend_symbol sample)
{
    for (size_t k = 0; k < page->legend_count; k++)
        if (strcmp(page->legend[k].name, name) == 0)
            return;
    *BE_PUSH(&page->script.arena, page->legend, page->legend_count) =
        (legend_entry){name, pen, sample};
}

static double sample_width(const be_page *page, const legend_entry *entry)
{
    return entry->sample == BE_PATCH ? SAMPLE_WIDTH / 2.0
           : page->small             ? (double)SMALL_SAMPLE
                                     : (double)SAMPLE_WIDTH;
}

static double column_width(const be_page *page, size_t first, size_t rows)
{
    double width = 0;
    for (size_t k = first; k < BE_MIN(first + rows, page->legend_count); k++)
        width = fmax(width, sample_width(page, &page->legend[k]) +
                                be_text_width(BE_SMALL, page->legend[k].name));
    return width + (page->small ? KEY_GAP / 2.0 : KEY_GAP);
}

static size_t legend_rows(const be_page *page)
{
    size_t rows = 1;
    for (; rows < page->legend_count; rows++) {
        double width = 0;
        for (size_t first = 0; first < page->legend_count; first += rows)
            width += column_width(page, first, rows);
        if (width <= page->width - 2 * page->margin)
            break;
    }
    return rows;
}

/* Keeps what comes before each colon, if that still tells the entries apart. */
static void shorten_legend(be_page *page)
{
    be_arena *const arena = &page->script.arena;
    be_names names = {0};
    for (size_t k = 0; k < page->legend_count; k++) {
        const char *const name = page->legend[k].name;
        be_names_add(arena, &names, be_format(arena, "%.*s", (int)strcspn(name, ":"), name));
    }
    for (size_t k = 0; names.count == page->legend_count && k < names.count; k++)
        page->legend[k].name = names.items[k];
}

void be_page_legend(be_page *page)
{
    const be_showing showing = page->caption->options->legend;
    if (page->legend_count == 0 || showing == BE_HIDDEN)
        return;
    if (!shows(page, showing))
        shorten_legend(page);
    const size_t rows = legend_rows(page);
    const double step = be_line_height(BE_SMALL) + 1;
    double x = page->margin;
    for (size_t k = 0; k < page->legend_count; k++) {
        if (k > 0 && k % rows == 0)
            x += column_width(page, k - rows, rows);
        const legend_entry *const entry = &page->legend[k];
        const double y = page->y + ((double)(k % rows) + 0.5) * step;
        const double name_x = x + sample_width(page, entry);
        be_push_number(&page->script, "key_pen", be_page_pen(page, entry->pen));
        be_push_number(&page->script, "key_sample", entry->sample + 1);
        be_push_number(&page->script, "key_left", x);
        be_push_number(&page->script, "key_right", name_x - 5);
        be_push_number(&page->script, "key_y", y);
        be_page_text(page, BE_SMALL, BE_LEFT, name_x, y,
                     be_shorten(&page->script.arena, BE_SMALL, entry->name,
                                page->width - page->margin - name_x));
    }
    page->y += (double)rows * step + (page->small ? 3 : 8);
}

double be_panel_width(const be_grid *grid)
{
    return (grid->right - grid->left + PANEL_GAP) / (double)grid->columns - PANEL_GAP;
}

double be_axis_margin(const be_axis *y)
{
    return BE_PAGE_MARGIN + be_line_height(BE_BODY) + be_widest_tick(y) + BE_TICK_GAP;
}

static double footnote_height(be_page *page, const char *text)
{
    int lines = 0;
    for (; *text && lines < MOST_LINES; lines++)
        be_take_line(&page->script.arena, BE_FOOTNOTE, &text, page->width - 2 * BE_PAGE_MARGIN);
    return lines * be_line_height(BE_FOOTNOTE);
}

/* All that lies below the title of the x axis. */
static double footer_height(be_page *page)
{
    if (!shows(page, page->caption->options->footer))
        return BARE_MARGIN / 2.0;
    return ABOVE_FOOTNOTES + footnote_height(page, page->caption->method) +
           footnote_height(page, page->caption->machine) + BELOW_FOOTNOTES;
}

static double title_height(const be_grid *grid)
{
    return grid->titled ? be_line_height(BE_HEADING) + 4 : 0;
}

void be_page_fit(be_page *page, be_grid *grid)
{
    if (page->height <= 0)
        return;
    const size_t rows = (grid->count + grid->columns - 1) / grid->columns;
    const double room = page->height - page->y - be_line_height(BE_BODY) - footer_height(page);
    grid->height = fmax(LOWEST_PANEL, room / (double)rows - title_height(grid) -
                                          be_line_height(BE_SMALL) - BE_TICK_GAP);
}

/* If room is short, "Speedup: above 1× the GPU wins" and "Speedup over serial" both become
 * "Speedup". */
static const char *fitted_title(be_arena *arena, be_face face, const char *title, double width)
{
    static const char *const tails[] = {":", " over "};
    for (size_t t = 0; t < BE_COUNT(tails); t++) {
        const char *const tail = strstr(title, tails[t]);
        if (tail && be_text_width(face, title) > width)
            title = be_format(arena, "%.*s", (int)(tail - title), title);
    }
    return be_shorten(arena, face, title, width);
}

be_box *be_page_panels(be_page *page, const be_grid *grid, const be_axis *x, const be_axis *y)
{
    be_script *const script = &page->script;
    be_box *const boxes = BE_NEW(&script->arena, be_box, grid->count);
    const double width = be_panel_width(grid);
    const double above = title_height(grid);
    const double pitch = above + grid->height + be_line_height(BE_SMALL) + BE_TICK_GAP;
    for (size_t p = 0; p < grid->count; p++) {
        const size_t row = p / grid->columns;
        const double left = grid->left + (double)(p % grid->columns) * (width + PANEL_GAP);
        const double top = page->y + above + (double)row * pitch;
        boxes[p] = (be_box){left, top, left + width, top + grid->height};
        be_push_number(script, "panel_left", boxes[p].left);
        be_push_number(script, "panel_right", boxes[p].right);
        be_push_number(script, "panel_top", boxes[p].top);
        be_push_number(script, "panel_bottom", boxes[p].bottom);
    }

    const double bottom = boxes[grid->count - 1].bottom;
    const double half_line = be_line_height(BE_BODY) / 2;
    page->y = bottom + be_line_height(BE_SMALL) + BE_TICK_GAP + 2 * half_line;
    be_set_axis(script, "x", x);
    be_page_text(page, BE_BODY, BE_CENTRE, (grid->left + grid->right) / 2, page->y - half_line,
                 fitted_title(&script->arena, BE_BODY, x->title, grid->right - grid->left));
    if (y) {
        be_set_axis(script, "y", y);
        be_page_text(
            page, BE_BODY, BE_UPRIGHT, page->margin + half_line - 2, (boxes->top + bottom) / 2,
            fitted_title(&script->arena, BE_BODY, y->title,
                         bottom - boxes->top + (page->small ? 0 : fmin(OVERHANG, boxes->top))));
    }
    return boxes;
}

void be_page_panel_title(be_page *page, be_box panel, const char *title)
{
    be_arena *const arena = &page->script.arena;
    const double width = panel.right - panel.left + PANEL_GAP / 2.0;
    be_page_text(page, BE_HEADING, BE_LEFT, panel.left,
                 panel.top - be_line_height(BE_HEADING) / 2 - 2,
                 fitted_title(arena, BE_HEADING, title, width));
}

void be_page_end(be_page *page, be_chart_folder *folder, const char *layout)
{
    be_set_number(&page->script, "height", page->y + footer_height(page));
    if (shows(page, page->caption->options->footer)) {
        page->y += ABOVE_FOOTNOTES;
        add_paragraph(page, BE_FOOTNOTE, page->caption->method);
        add_paragraph(page, BE_FOOTNOTE, page->caption->machine);
    }
    be_chart_folder_add(folder, page->caption, &page->script, layout);
}
