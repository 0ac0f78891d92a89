#pragma once

#include "store/run.h"

/* One for each `expect` of each sweep. */
be_judgement *be_judge_expectations(const be_run *run, size_t *count);
