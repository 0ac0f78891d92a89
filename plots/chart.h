/* Charts as plain data. Nothing under plots/ knows about runs. Any text may be a user's. */
#pragma once

#include "model/plan.h"

typedef struct be_caption {
    const char *name;    /* of the files, before it is made safe and unique */
    const char *section; /* with which the name begins */
    const char *title, *subtitle;
    const char *stamp;            /* a line that no option hides, or NULL */
    const char *method, *machine; /* the small print */
    bool leads;   /* comes first on a web page, and when there are too many to draw */
    bool basic;   /* comes next when there are too many to draw */
    bool covered; /* another chart sums it up, so it is left out when there are too many */
    const be_chart_options *options;
} be_caption;

typedef enum be_quantity {
    BE_AMOUNT,
    BE_BYTES,
    BE_SECONDS,
    BE_RATE,
    BE_RATIO,
    BE_SHARE
} be_quantity;

typedef struct be_scale {
    const char *title;
    be_quantity quantity; /* a ratio gets a line at 1 */
    const char *unit;     /* of a rate */
    bool log;
    const double *stops; /* ascending; ticks go there if they can */
    size_t stop_count;
} be_scale;

/* Positions in style.gp's arrays, counted from 0. */
enum {
    BE_BLUE,
    BE_RED,
    BE_GREEN,
    BE_PINK,
    BE_ORANGE,
    BE_SKY,
    BE_BLACK,
    BE_WINE,
    BE_OLIVE,
    BE_INDIGO,
    BE_GREY,
    BE_FOREST,
    BE_DISTINCT_HUES
};
enum { BE_SOLID, BE_DASHED, BE_DASH_DOTTED, BE_DOTTED, BE_DISTINCT_DASHES };

typedef struct be_pen {
    size_t hue;  /* chooses colour and marker */
    size_t hues; /* in the chart: more than can be distinct are drawn as shades of a ramp */
    size_t dash;
} be_pen;

/* A NaN `y` breaks the line; `low` and `high` are NaN with no interval. */
typedef struct be_dot {
    double x, y, low, high;
    bool unmarked;
} be_dot;

/* A ring on a curve, with the interval of its `x`. */
typedef struct be_crossing {
    double x, y, low, high;
    const char *label;
} be_crossing;

typedef struct be_chart_curve {
    const char *name; /* curves of one name share an entry in the legend */
    be_pen pen;
    bool flat; /* its one dot holds for every x */
    be_dot *dots;
    size_t dot_count;
    be_crossing *crossings;
    size_t crossing_count;
} be_chart_curve;

typedef struct be_panel {
    const char *title; /* NULL for none */
    be_chart_curve *curves;
    size_t curve_count;
} be_panel;

/* The panels share both axes. */
typedef struct be_line_chart {
    be_scale x, y;
    be_panel *panels;
    size_t panel_count;
} be_line_chart;

typedef struct be_bar {
    double from, to; /* a NaN `from` is the axis's start, or 1 for ratios on a log scale */
    double low, high;
    be_pen pen;
    const char *kind; /* its entry in the legend, or NULL */
} be_bar;

/* A row of horizontal bars: one measurement, or a lane of a timeline. */
typedef struct be_row {
    const char *heading; /* stands once above the neighbours that share it */
    const char *name;
    const char *value; /* written after the last bar, or NULL */
    bool thin;         /* one of many, of which only some have room for their names */
    be_bar *bars;
    size_t bar_count;
} be_row;

typedef struct be_bar_chart {
    be_scale x;
    be_row *rows;
    size_t row_count;
} be_bar_chart;

typedef struct be_tile {
    double value; /* NaN for none */
    int digits;
} be_tile;

typedef struct be_map {
    const char *title;
    be_tile *tiles; /* for each of y's stops, one for each of x's */
} be_map;

typedef struct be_heat_chart {
    be_scale x, y, colour;
    be_map *maps;
    size_t map_count;
} be_heat_chart;

/* Whose region a spot lies in. */
typedef struct be_claim {
    size_t owner; /* BE_ABSENT for nobody's */
    bool sure;
} be_claim;

typedef struct be_region_owner {
    const char *name;
    be_pen pen;
} be_region_owner;

typedef struct be_region_panel {
    const char *title;
    be_claim (*claim)(const void *context, double x, double y);
    const void *context;
    be_dot *dots; /* the measured points, which also set the ranges of the axes */
    size_t dot_count;
} be_region_panel;

typedef struct be_region_chart {
    be_scale x, y;
    be_region_owner *owners;
    size_t owner_count;
    be_region_panel *panels;
    size_t panel_count;
} be_region_chart;

/* A folder of charts. */
typedef struct be_chart_folder be_chart_folder;

/* Removes the charts that an earlier report left in the folder. */
be_chart_folder *be_chart_folder_open(be_arena *arena, const char *path);

/* Each writes a .gp and a .dat, for a chart that has something to show. */
void be_add_line_chart(be_chart_folder *folder, const be_caption *caption,
                       const be_line_chart *chart);
void be_add_bar_chart(be_chart_folder *folder, const be_caption *caption,
                      const be_bar_chart *chart);
void be_add_heat_chart(be_chart_folder *folder, const be_caption *caption,
                       const be_heat_chart *chart);
void be_add_region_chart(be_chart_folder *folder, const be_caption *caption,
                         const be_region_chart *chart);

typedef struct be_picture {
    const char *description, *svg;
} be_picture;

/* As many charts as a web page has room for, whichever formats were asked for. */
typedef struct be_pictures {
    be_picture *items;
    size_t count;
    size_t left_out, undrawn; /* since there was no room; since gnuplot did not draw them */
    size_t put_off;           /* since the folder has too many to draw them all */
} be_pictures;

/* Has be_chart_folder_draw fill `pictures` too, in the arena that it was opened with. */
void be_chart_folder_collect(be_chart_folder *folder, be_pictures *pictures);

/* Has be_chart_folder_draw say on stderr how far it has come. */
void be_chart_folder_show_progress(be_chart_folder *folder);

/* Writes all.gp, and has gnuplot draw the charts; of very many, only the main ones. False if a file
 * could not be written, here or earlier. Trouble with gnuplot only gets a line on stderr. */
bool be_chart_folder_draw(be_chart_folder *folder, be_error *error);
