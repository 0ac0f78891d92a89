/* Figures for people. What is not known reads "n/a". */
#pragma once

#include "base/numbers.h"

be_label be_percent_figure(double share); /* 16.7%, 100% */
be_label be_count_figure(double count);   /* 4,096 */
be_label be_ratio_figure(double ratio);   /* 0.25, 6.6, 349 */
be_label be_time_figure(double seconds);  /* 43.6 us */
be_label be_rate_figure(double bytes);    /* 2,960 GB/s */

/* 1 block, 2 blocks */
be_label be_counted(double count, const char *one, const char *many);
