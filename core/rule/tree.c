/* A tree that is only grown, one best split at a time, keeps its early mistakes and patches them
 * with many small leaves. So each round here grows it a little, then moves every test to where it
 * serves its two subtrees best, and then prunes whatever does not pay for its leaves. */
#include "rule/tree.h"

#include "base/numbers.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_ROUNDS = 12, LEVELS_A_ROUND = 2 };

/* While growing, any cost from this one up is just "wrong". Otherwise the splits would go where a
 * choice is hopeless, and not where the winner changes. */
static const double plainly_wrong = 0.5;

/* As shares of a leaf's price: what a test must save to be chosen over a simpler one, and what it
 * may cost to round a threshold. */
static const double price_of_complexity = 0.2, price_of_rounding = 0.02;

typedef struct ranked {
    double value;
    size_t example;
} ranked;

typedef struct fitter {
    be_arena *arena;
    const be_training_set *training;
    double price;     /* of a leaf, summed over the examples */
    ranked **ranking; /* for each test, all examples by their value */
    size_t *best;     /* for each example, its best choice */
    /* Room for one node's examples by one test, and the cost of cutting after each. */
    ranked *line;
    double *cuts;
} fitter;

/* The generated code multiplies in this same order, and so rounds alike. */
static double value_of(const be_test *test, const double *place)
{
    if (!test->powers)
        return place[test->dimension] == (double)test->value ? 0 : 1;
    double product = 1;
    for (size_t d = 0; d < test->dimension_count; d++)
        for (int i = 0; i < abs(test->powers[d]); i++)
            product = test->powers[d] > 0 ? product * place[d] : product / place[d];
    return product;
}

size_t be_tree_choose(const be_node *root, const double *place)
{
    while (root->yes)
        root = value_of(&root->test, place) < root->test.below ? root->yes : root->no;
    return root->choice;
}

size_t be_tree_leaves(const be_node *root)
{
    return root->yes ? be_tree_leaves(root->yes) + be_tree_leaves(root->no) : 1;
}

bool be_same_tree(const be_node *a, const be_node *b)
{
    if (!a->yes || !b->yes)
        return !a->yes && !b->yes && a->choice == b->choice;
    return a->test.powers == b->test.powers && a->test.below == b->test.below &&
           a->test.dimension == b->test.dimension && a->test.value == b->test.value &&
           be_same_tree(a->yes, b->yes) && be_same_tree(a->no, b->no);
}

/* `here` marks the examples that reach a node. This gives those that go on to one of its sides. */
static bool *side_of(const fitter *self, const be_node *node, const bool *here, bool yes)
{
    const be_training_set *const training = self->training;
    bool *const side = BE_NEW(self->arena, bool, training->example_count);
    for (size_t i = 0; i < training->example_count; i++)
        side[i] = here[i] &&
                  (value_of(&node->test, training->examples[i].place) < node->test.below) == yes;
    return side;
}

static double cost_of(const fitter *self, const be_node *node, size_t example)
{
    const be_example *const at = &self->training->examples[example];
    return at->costs[be_tree_choose(node, at->place)];
}

/* With the price of its leaves. */
static double total_cost(const fitter *self, const be_node *node, const bool *here)
{
    double total = self->price * (double)be_tree_leaves(node);
    for (size_t i = 0; i < self->training->example_count; i++)
        total += here[i] ? cost_of(self, node, i) : 0;
    return total;
}

static size_t least_of(const double *costs, size_t count)
{
    size_t least = 0;
    for (size_t c = 1; c < count; c++)
        least = costs[c] < costs[least] ? c : least;
    return least;
}

static be_node best_leaf(const fitter *self, const bool *here)
{
    const be_training_set *const training = self->training;
    double *const sums = BE_NEW(self->arena, double, training->choice_count);
    for (size_t i = 0; i < training->example_count; i++)
        for (size_t c = 0; here[i] && c < training->choice_count; c++)
            sums[c] += training->examples[i].costs[c];
    return (be_node){.choice = least_of(sums, training->choice_count)};
}

/* Adds to each cut the impurity of the examples on one side of it: what they would cost if each got
 * the best choice of another one, drawn at random (Gini's index, with costs). Unlike the cost of
 * the best leaf, that falls as soon as a cut takes one edge off a band of another winner. */
static void add_impurity(const fitter *self, size_t count, bool from_above)
{
    const size_t choices = self->training->choice_count;
    double *const wins = BE_NEW(self->arena, double, choices);
    double *const costs = BE_NEW(self->arena, double, choices);
    for (size_t taken = 1; taken < count; taken++) {
        const size_t example = self->line[from_above ? count - taken : taken - 1].example;
        double impurity = 0;
        wins[self->best[example]]++;
        for (size_t c = 0; c < choices; c++) {
            costs[c] += BE_MIN(self->training->examples[example].costs[c], plainly_wrong);
            impurity += wins[c] * costs[c];
        }
        self->cuts[from_above ? count - taken - 1 : taken - 1] += impurity / (double)taken;
    }
}

/* Fills `line` and `cuts`, and returns the best cut. `extra` is what each example costs more below
 * the cut than above it. Without it, the cuts are judged by impurity. */
static size_t try_cuts(const fitter *self, size_t test, const bool *here, const double *extra)
{
    size_t count = 0;
    double sum = 0;
    for (size_t i = 0; i < self->training->example_count; i++) {
        const ranked next = self->ranking[test][i];
        if (!here[next.example])
            continue;
        sum += extra ? extra[next.example] : 0;
        self->line[count] = next;
        self->cuts[count++] = sum;
    }
    if (!extra) {
        add_impurity(self, count, false);
        add_impurity(self, count, true);
    }
    for (size_t i = 0; i + 1 < count; i++)
        if (self->line[i].value == self->line[i + 1].value)
            self->cuts[i] = (double)NAN; /* no threshold separates equal values */
    self->cuts[count > 0 ? count - 1 : 0] = (double)INFINITY;
    size_t best = count > 0 ? count - 1 : 0;
    for (size_t i = 0; i < count; i++)
        best = self->cuts[i] < self->cuts[best] ? i : best;
    return best;
}

/* The number with the fewest digits in the middle of the cuts that are about as good as the best.
 */
static double threshold_at(const fitter *self, size_t best)
{
    const double limit = self->cuts[best] + price_of_rounding * self->price;
    size_t first = best;
    size_t last = best;
    for (size_t i = best; i-- > 0 && !(self->cuts[i] > limit);)
        first = isnan(self->cuts[i]) ? first : i;
    for (size_t i = best; !(self->cuts[i] > limit); i++)
        last = isnan(self->cuts[i]) ? last : i;
    const double low = self->line[first].value;
    const double high = self->line[last + 1].value;
    const double middle = low > 0 ? sqrt(low) * sqrt(high) : (low + high) / 2;
    for (int digits = 1; digits < DBL_DIG; digits++) {
        const double rounded = be_significant(middle, digits);
        /* One digit could move a threshold by a third, towards an edge where it is hardly good. */
        if (rounded > low && rounded <= high && fabs(rounded - middle) <= 0.1 * fabs(middle))
            return rounded;
    }
    return be_significant(high, DBL_DIG); /* so that every file spells it exactly */
}

/* False if no test separates the examples. */
static bool find_test(const fitter *self, const bool *here, const double *extra, be_test *test)
{
    double least = (double)INFINITY;
    for (size_t t = 0; t < self->training->test_count; t++) {
        const size_t cut = try_cuts(self, t, here, extra);
        if (!(self->cuts[cut] < least - price_of_complexity * self->price))
            continue;
        least = self->cuts[cut];
        *test = self->training->tests[t];
        test->below = test->powers ? threshold_at(self, cut) : 1;
    }
    return isfinite(least);
}

static void grow(const fitter *self, be_node *node, const bool *here, int levels)
{
    if (!node->yes) {
        *node = best_leaf(self, here);
        if (levels-- == 0 || total_cost(self, node, here) <= 2 * self->price ||
            !find_test(self, here, NULL, &node->test))
            return;
        node->yes = BE_NEW(self->arena, be_node, 1);
        node->no = BE_NEW(self->arena, be_node, 1);
    }
    grow(self, node->yes, side_of(self, node, here, true), levels);
    grow(self, node->no, side_of(self, node, here, false), levels);
}

static void move_tests(const fitter *self, be_node *node, const bool *here)
{
    if (!node->yes) {
        *node = best_leaf(self, here);
        return;
    }
    double *const extra = BE_NEW(self->arena, double, self->training->example_count);
    for (size_t i = 0; i < self->training->example_count; i++)
        extra[i] = here[i] ? cost_of(self, node->yes, i) - cost_of(self, node->no, i) : 0;
    find_test(self, here, extra, &node->test);
    move_tests(self, node->yes, side_of(self, node, here, true));
    move_tests(self, node->no, side_of(self, node, here, false));
}

/* A node is replaced by one of its subtrees, or by a leaf, if that costs no more. */
static void prune(const fitter *self, be_node *node, const bool *here)
{
    if (!node->yes)
        return;
    prune(self, node->yes, side_of(self, node, here, true));
    prune(self, node->no, side_of(self, node, here, false));
    const be_node simpler[] = {*node->yes, *node->no, best_leaf(self, here)};
    for (size_t i = 0; i < BE_COUNT(simpler); i++)
        if (total_cost(self, &simpler[i], here) <= total_cost(self, node, here))
            *node = simpler[i];
}

static void tidy(const fitter *self, be_node *root, const bool *all)
{
    for (int repeat = 0; repeat < 2; repeat++) {
        move_tests(self, root, all);
        prune(self, root, all);
    }
}

static be_node *copy_of(be_arena *arena, const be_node *node)
{
    be_node *const copy = BE_NEW(arena, be_node, 1);
    *copy = *node;
    if (node->yes) {
        copy->yes = copy_of(arena, node->yes);
        copy->no = copy_of(arena, node->no);
    }
    return copy;
}

static int by_value(const void *a, const void *b)
{
    const ranked *const left = a;
    const ranked *const right = b;
    const int order = be_order_of(left->value, right->value);
    return order ? order : be_order_of((double)left->example, (double)right->example);
}

static fitter fitter_for(be_arena *arena, const be_training_set *training)
{
    const size_t count = training->example_count;
    const fitter self = {.arena = arena,
                         .training = training,
                         .price = training->leaf_price * (double)count,
                         .ranking = BE_NEW(arena, ranked *, training->test_count),
                         .best = BE_NEW(arena, size_t, count),
                         .line = BE_NEW(arena, ranked, count),
                         .cuts = BE_NEW(arena, double, count)};
    for (size_t i = 0; i < count; i++)
        self.best[i] = least_of(training->examples[i].costs, training->choice_count);
    for (size_t t = 0; t < training->test_count; t++) {
        self.ranking[t] = BE_NEW(arena, ranked, count);
        for (size_t i = 0; i < count; i++)
            self.ranking[t][i] =
                (ranked){value_of(&training->tests[t], training->examples[i].place), i};
        qsort(self.ranking[t], count, sizeof(ranked), by_value);
    }
    return self;
}

const be_node *be_tree_fit(be_arena *arena, const be_training_set *training)
{
    assert(training->example_count > 0 && training->leaf_price > 0 && training->most_leaves > 0);
    be_arena scratch = {0};
    fitter self = fitter_for(&scratch, training);
    bool *const all = BE_NEW(&scratch, bool, training->example_count);
    for (size_t i = 0; i < training->example_count; i++)
        all[i] = true;

    be_node root = best_leaf(&self, all);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        be_node *const grown = copy_of(&scratch, &root);
        grow(&self, grown, all, LEVELS_A_ROUND);
        tidy(&self, grown, all);
        if (total_cost(&self, grown, all) >= total_cost(&self, &root, all))
            break;
        root = *grown;
    }
    while (be_tree_leaves(&root) > training->most_leaves) {
        self.price *= 1.5;
        tidy(&self, &root, all);
    }
    const be_node *const fitted = copy_of(arena, &root);
    be_arena_free(&scratch);
    return fitted;
}
