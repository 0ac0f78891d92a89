#pragma once

#include "store/run.h"

/* One for each `expect` of each sweep. */
be_judgement *be_judge_expectations(const be_run *run, size_t *count);

/* For people: sort keys=u32: expect "cuda beats serial" holds. */
const char *be_judgement_sentence(be_arena *arena, const be_judgement *judgement);
