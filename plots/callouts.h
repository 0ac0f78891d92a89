/* Finds room for the labels of crossovers: never on each other, and clear of curves if it can. */
#pragma once

#include "plots/page.h"

typedef struct be_position {
    double x, y;
} be_position;

typedef struct be_callout {
    const char *text;
    be_position anchor;
    double width, height;
    be_position centre; /* of the label, if it was placed */
    bool placed;
} be_callout;

/* `ink` is positions along everything drawn in the panel. With `never_on_ink`, a label that has
 * no clear place is left out. */
void be_place_callouts(be_box panel, const be_position *ink, size_t ink_count, be_callout *callouts,
                       size_t count, bool never_on_ink);
