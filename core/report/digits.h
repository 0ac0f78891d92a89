/* Numbers for people: no more digits than their interval supports. */
#pragma once

#include "analysis/analysis.h"
#include "base/numbers.h"

bool be_has_interval(be_estimate estimate);

/* The significant digits worth printing: down to the first that the interval leaves in doubt. */
int be_digits(be_estimate estimate);

/* The same, but at most three: for ratios, and where room is short. */
int be_short_digits(be_estimate estimate);

/* Never with an exponent: 67,700 or 0.0042. */
be_label be_rounded(double value, int digits);

be_label be_time_label(be_estimate seconds);  /* 43.6 us */
be_label be_ratio_label(be_estimate ratio);   /* 12.3x */
be_label be_spread_label(be_estimate figure); /* ±2%, the interval's longer side; "" for none */

/* ~1.01x where there is no clear winner. */
be_label be_speedup_label(const be_speedup *speedup);

/* A speedup is a median of ratios, so it need not be the ratio of two medians. True if it is more
 * than a tenth away from the ratio of its two times, as they are printed. */
bool be_disagrees(const be_sweep *sweep, size_t point, const be_speedup *speedup);

/* For a table that shows the two times as well: !1.4x if it disagrees with them. */
be_label be_speedup_beside_times(const be_sweep *sweep, size_t point, const be_speedup *speedup);

/* What a caption says about those two marks. */
extern const char be_tie_key[], be_disagreement_key[];

/* A time or a ratio with the µ or × that a terminal does without. Any other text is returned. */
const char *be_typeset(be_label *room, const char *text);

/* 3.06 TB/s, or with a unit that is a word, 760 M keys/s. */
const char *be_rate_words(be_arena *arena, be_estimate rate, const char *unit);

/* A figure with no interval. */
be_estimate be_unsure(double value);

/* numerator / figure, with its interval. */
be_estimate be_divide(double numerator, be_estimate figure);
