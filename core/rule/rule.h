/* Which variant and tuning to call, by the size and the swept parameters. A rule is a pure function
 * of the runs, so `harness validate` and every report find the same one. */
#pragma once

#include "rule/space.h"
#include "rule/tree.h"

#include <stdio.h>

/* The rule of one section under some timings. */
typedef struct be_rule_tree {
    uint32_t timings; /* a bit for each */
    const be_node *root;
    double worst_loss; /* its time over the best one, by the interpolated times of any machine */
} be_rule_tree;

/* Under the CPU's own timing, the choice is among the CPU's variants. With no results from a GPU,
 * that tree serves every timing. */
typedef struct be_rule_section {
    be_space space;
    be_rule_tree *trees;
    size_t tree_count;
} be_rule_section;

typedef struct be_rule {
    const be_run *runs; /* one for each machine */
    size_t run_count;
    be_rule_section *sections; /* those that have any time */
    size_t section_count;
} be_rule;

be_rule be_rule_fit(be_arena *arena, const be_run *runs, size_t count);

/* NULL if that timing was not measured. */
const be_rule_tree *be_tree_under(const be_rule_section *section, be_timing timing);

void be_write_rule_c(FILE *out, const be_rule *rule);
void be_write_rule_python(FILE *out, const be_rule *rule);
void be_write_rule_json(FILE *out, const be_rule *rule);
