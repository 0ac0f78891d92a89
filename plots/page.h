/* What all charts share, laid out from the top down: title, legend, panels and small print. */
#pragma once

#include "plots/axis.h"
#include "plots/text.h"

enum { BE_PAGE_MARGIN = 12, BE_TICK_GAP = 8 };

/* From the page's top left corner. */
typedef struct be_box {
    double left, top, right, bottom;
} be_box;

typedef enum be_legend_symbol {
    BE_MARKED_LINE,
    BE_BARE_LINE,
    BE_PATCH,
    BE_LONE_MARKER
} be_legend_symbol;
typedef enum be_align { BE_LEFT, BE_CENTRE, BE_RIGHT, BE_UPRIGHT } be_align;

typedef struct be_page {
    be_script script;
    const be_caption *caption;
    double width;
    double height; /* as asked for; 0 for whatever the contents take */
    bool small;    /* so low that the panels need nearly all of it */
    double margin; /* left of the legend and of the y axis */
    double y;      /* where the next part goes */
    be_pen *pens;
    size_t pen_count;
    struct be_legend_entry *legend;
    size_t legend_count;
} be_page;

void be_page_begin(be_page *page, const be_caption *caption);

/* `y` is the middle of the line. */
void be_page_text(be_page *page, be_face face, be_align align, double x, double y,
                  const char *text);

/* The pen's number in the script. */
double be_page_pen(be_page *page, be_pen pen);

/* Entries are gathered, one for each name, and be_page_legend then sets them above the panels. */
void be_page_add_to_legend(be_page *page, const char *name, be_pen pen, be_legend_symbol sample);
void be_page_legend(be_page *page);

/* Panels of one size that share their axes. */
typedef struct be_grid {
    size_t count, columns;
    double left, right;
    double height; /* of a panel */
    bool titled;
} be_grid;

double be_panel_width(const be_grid *grid);

/* Gives the panels what room is left, if the page has a set height. */
void be_page_fit(be_page *page, be_grid *grid);

/* The room that a vertical axis needs left of the panels. */
double be_axis_margin(const be_axis *y);

/* Places the panels and the axes, with their titles. `y` may be NULL. */
be_box *be_page_panels(be_page *page, const be_grid *grid, const be_axis *x, const be_axis *y);

void be_page_panel_title(be_page *page, be_box panel, const char *title);

/* Adds the small print and hands the page over. */
void be_page_end(be_page *page, be_chart_folder *folder, const char *layout);
