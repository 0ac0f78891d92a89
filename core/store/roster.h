/* A benchmark's problems and entrants by name, of which there may be thousands. */
#ifndef BE_STORE_ROSTER_H
#define BE_STORE_ROSTER_H

#include "plan/plan.h"

#define BE_ABSENT SIZE_MAX

typedef struct be_roster be_roster;

const be_roster *be_roster_of(be_arena *arena, const be_benchmark *benchmark);

/* An index, or BE_ABSENT. An entrant goes by its variant, its tuning's label and its timing. */
size_t be_find_problem(const be_roster *roster, const char *label);
size_t be_find_entrant(const be_roster *roster, const be_entrant *like);

#endif
