/* A small decision tree, fitted to what each choice would cost at many places. */
#pragma once

#include "base/arena.h"

/* Either a product of the numbers of a place, such as size * size * k, against a threshold; or
 * whether one dimension has one value. */
typedef struct be_test {
    const int *powers; /* one for each dimension; NULL for the second kind */
    size_t dimension_count;
    double below;
    size_t dimension, value;
} be_test;

typedef struct be_node {
    be_test test;
    struct be_node *yes, *no; /* NULL in a leaf */
    size_t choice;            /* of a leaf */
} be_node;

typedef struct be_example {
    const double *place;
    const double *costs; /* one for each choice; the least is 0 */
} be_example;

typedef struct be_training_set {
    be_example *examples;
    size_t example_count, choice_count;
    be_test *tests; /* to choose from, the simplest first; their thresholds are not set */
    size_t test_count;
    double leaf_price; /* the mean cost that one more leaf must save */
    size_t most_leaves;
} be_training_set;

const be_node *be_tree_fit(be_arena *arena, const be_training_set *training);

size_t be_tree_choose(const be_node *root, const double *place);
size_t be_tree_leaves(const be_node *root);
bool be_same_tree(const be_node *a, const be_node *b);
