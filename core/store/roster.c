#include "store/roster.h"

#include <stdlib.h>

/* A problem's has only the label. */
typedef struct entry {
    const char *label, *variant;
    be_timing timing;
    size_t index;
} entry;

struct be_roster {
    entry *problems, *entrants;
    size_t problem_count, entrant_count;
};

static int by_name(const void *left, const void *right)
{
    const entry *const a = left;
    const entry *const b = right;
    int order = strcmp(a->label, b->label);
    order = order ? order : strcmp(a->variant, b->variant);
    return order ? order : (int)a->timing - (int)b->timing;
}

static entry problem_entry(const char *label, size_t index)
{
    return (entry){.label = label, .variant = "", .index = index};
}

static entry entrant_entry(const be_entrant *entrant, size_t index)
{
    return (entry){entrant->tuning.label, entrant->variant, entrant->timing, index};
}

const be_roster *be_roster_of(be_arena *arena, const be_benchmark *benchmark)
{
    be_roster *const roster = BE_NEW(arena, be_roster, 1);
    *roster = (be_roster){BE_NEW(arena, entry, benchmark->problem_count),
                          BE_NEW(arena, entry, benchmark->entrant_count), benchmark->problem_count,
                          benchmark->entrant_count};
    for (size_t p = 0; p < roster->problem_count; p++)
        roster->problems[p] = problem_entry(benchmark->problems[p].values.label, p);
    for (size_t e = 0; e < roster->entrant_count; e++)
        roster->entrants[e] = entrant_entry(&benchmark->entrants[e], e);
    qsort(roster->problems, roster->problem_count, sizeof(entry), by_name);
    qsort(roster->entrants, roster->entrant_count, sizeof(entry), by_name);
    return roster;
}

static size_t find(entry wanted, const entry *entries, size_t count)
{
    const entry *const found = bsearch(&wanted, entries, count, sizeof *entries, by_name);
    return found ? found->index : BE_ABSENT;
}

size_t be_find_problem(const be_roster *roster, const char *label)
{
    return find(problem_entry(label, 0), roster->problems, roster->problem_count);
}

size_t be_find_entrant(const be_roster *roster, const be_entrant *like)
{
    return find(entrant_entry(like, 0), roster->entrants, roster->entrant_count);
}
