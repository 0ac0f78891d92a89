/* Ranges and ticks, chosen here and not by gnuplot so that the rest of a page can be laid out. */
#pragma once

#include "plots/script.h"

typedef struct be_tick {
    double value;
    const char *label; /* NULL for a minor tick */
} be_tick;

typedef struct be_limits {
    double min, max;
} be_limits;

typedef struct be_axis {
    be_limits range;
    bool log;
    const char *title; /* with the unit, unless the ticks carry it */
    double unit;       /* what a tick labelled 1 stands for */
    be_tick *ticks;
    size_t tick_count;
} be_axis;

typedef enum be_bearing { BE_ACROSS, BE_UP } be_bearing;

#define BE_NO_LIMITS ((be_limits){INFINITY, -INFINITY})

/* Passes over a value that is not finite, or that the scale cannot show. */
void be_limits_include(be_limits *range, const be_scale *scale, double value);

/* With a margin around the data. A linear scale of measurements starts at zero, and a scale of
 * ratios holds 1. */
be_limits be_limits_padded(const be_scale *scale, be_limits data);

be_axis be_axis_make(be_arena *arena, const be_scale *scale, be_limits range, be_bearing direction,
                     double length);

/* Ticks at 1, 2, 3 and so on, labelled with the scale's stops. */
be_axis be_axis_of_stops(be_arena *arena, const be_scale *scale, be_bearing direction,
                         double length);

/* From a value to its share of the axis's length, and back. */
double be_axis_share(const be_axis *axis, double value);
double be_axis_value(const be_axis *axis, double share);

double be_widest_tick(const be_axis *axis);

/* As NAME_min, NAME_max, NAME_log, NAME_tick[] and NAME_label[]. */
void be_set_axis(be_script *script, const char *name, const be_axis *axis);
