/* Medians over passes, with intervals that assume nothing about the shape of the noise. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BE_PASSES_FOR_WINNER = 3,  /* enough if one side wins each by BE_LOPSIDED */
    BE_PASSES_FOR_INTERVAL = 6 /* the fewest whose extremes hold the median 95 times in 100 */
};

/* Times within this factor of each other are a tie. */
#define BE_TIE_BAND 1.02

/* With too few passes for an interval, a winner must be this many times as fast in each. */
#define BE_LOPSIDED 2.0

/* `value` is NaN with no verified measurement; `low` and `high` are NaN with too few passes. */
typedef struct be_estimate {
    double value, low, high;
    uint32_t passes; /* 0 for a figure from the pilot */
} be_estimate;

typedef enum be_winner { BE_NO_WINNER, BE_CONTENDER_WINS, BE_RIVAL_WINS } be_winner;

/* The rival's time over the contender's, at one point. */
typedef struct be_speedup {
    be_estimate ratio;
    be_winner winner;
    be_winner leader;        /* the winner or, with too few passes for an interval, who is ahead */
    size_t contender, rival; /* entrants; in a headline, the best of each side at this point */
} be_speedup;

/* The leader, or else the side that the whole interval favours, however narrowly. Only a speedup
 * for which this finds nobody may be called a tie. */
be_winner be_ahead(const be_speedup *speedup);

/* The k for which the k-th smallest and k-th largest of `count` passes make the interval for their
 * median; 0 if there are too few. */
size_t be_interval_rank(size_t count);

/* A blur is a factor, 1 or more, by which all the values may be wrong in the same way, so that
 * their spread does not show it. It widens the interval on each side. */
be_estimate be_blurred(be_estimate estimate, double blur);

/* These take one positive value for each pass, and sort them. */
be_estimate be_estimate_from(double *values, size_t count);
be_speedup be_speedup_from(double *ratios, size_t count, double blur);

typedef struct be_groups {
    double lower, upper; /* the median of each */
    size_t lower_count, upper_count;
} be_groups;

/* True if the values form two groups with a wide gap between them. */
bool be_two_groups(double *values, size_t count, be_groups *groups);
