#include "plots/callouts.h"

#include <math.h>

enum { DIRECTIONS = 24, DISTANCES = 16, NEAREST = 9, STRIDE = 8, RING = 6, CLEARANCE = 2 };
enum { LEADER_PROBES = 12, ROUNDS = 2 };

/* Costs, in points of leader that are worth drawing to avoid each. */
enum { COST_OF_INK = 14, COST_OF_GRAZE = 2, COST_OF_TANGLE = 60 };

typedef struct obstacles {
    be_box panel;
    const be_position *ink;
    size_t ink_count;
    const be_callout *callouts;
    size_t count;
    bool never_on_ink;
} obstacles;

static bool covers(const be_callout *label, be_position position, double reach_x, double reach_y)
{
    return fabs(position.x - label->centre.x) < label->width / 2 + reach_x &&
           fabs(position.y - label->centre.y) < label->height / 2 + reach_y;
}

static bool hides_leader(const be_callout *label, const be_callout *of)
{
    for (int i = 1; i < LEADER_PROBES; i++) {
        const double share = (double)i / LEADER_PROBES;
        const be_position position = {of->anchor.x + share * (of->centre.x - of->anchor.x),
                                      of->anchor.y + share * (of->centre.y - of->anchor.y)};
        if (covers(label, position, CLEARANCE, CLEARANCE))
            return true;
    }
    return false;
}

static double side_of_leader(const be_callout *of, be_position position)
{
    return (of->centre.x - of->anchor.x) * (position.y - of->anchor.y) -
           (of->centre.y - of->anchor.y) * (position.x - of->anchor.x);
}

static bool tangled(const be_callout *a, const be_callout *b)
{
    return hides_leader(a, b) || hides_leader(b, a) ||
           (side_of_leader(a, b->anchor) * side_of_leader(a, b->centre) < 0 &&
            side_of_leader(b, a->anchor) * side_of_leader(b, a->centre) < 0);
}

/* Infinite where the label may not go. */
static double cost_of(const obstacles *all, const be_callout *label)
{
    const double half_width = label->width / 2 + CLEARANCE;
    const double half_height = label->height / 2 + CLEARANCE;
    if (label->centre.x - half_width < all->panel.left ||
        label->centre.x + half_width > all->panel.right ||
        label->centre.y - half_height < all->panel.top ||
        label->centre.y + half_height > all->panel.bottom)
        return INFINITY;

    double cost = hypot(label->centre.x - label->anchor.x, label->centre.y - label->anchor.y);
    for (const be_callout *other = all->callouts; other < all->callouts + all->count; other++) {
        if (covers(label, other->anchor, RING, RING) ||
            (other->placed && covers(label, other->centre, other->width / 2 + CLEARANCE,
                                     other->height / 2 + CLEARANCE)))
            return INFINITY;
        if (other->placed && tangled(label, other))
            cost += COST_OF_TANGLE;
    }
    const double cost_of_ink = all->never_on_ink ? (double)INFINITY : COST_OF_INK;
    for (const be_position *position = all->ink; position < all->ink + all->ink_count; position++)
        if (covers(label, *position, RING, RING))
            cost += covers(label, *position, CLEARANCE, CLEARANCE) ? cost_of_ink : COST_OF_GRAZE;
    return cost;
}

static void place(const obstacles *all, be_callout *callout)
{
    callout->placed = false;
    be_callout best = *callout;
    be_callout candidate = *callout;
    candidate.placed = true;
    double least = INFINITY;
    for (int step = 0; step < DISTANCES && step * STRIDE < least; step++)
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            const double angle = 2 * M_PI * direction / DIRECTIONS;
            const double distance = NEAREST + step * STRIDE;
            candidate.centre =
                (be_position){candidate.anchor.x + cos(angle) * (distance + candidate.width / 2),
                              candidate.anchor.y + sin(angle) * (distance + candidate.height / 2)};
            const double cost = cost_of(all, &candidate);
            if (cost < least) {
                least = cost;
                best = candidate;
            }
        }
    *callout = best;
}

/* In the second round the early labels can give way to the later ones. */
void be_place_callouts(be_box panel, const be_position *ink, size_t ink_count, be_callout *callouts,
                       size_t count, bool never_on_ink)
{
    const obstacles all = {panel, ink, ink_count, callouts, count, never_on_ink};
    for (int round = 0; round < ROUNDS; round++)
        for (size_t c = 0; c < count; c++)
            place(&all, &callouts[c]);
}
