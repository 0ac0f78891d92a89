/* On stderr: one line that is redrawn on a terminal, and a line for each pass elsewhere. */
#pragma once

#include "schedule/schedule.h"

typedef struct be_progress {
    bool quiet, debug, on_terminal, begun;
    uint32_t pass;
    int64_t drawn_at;
} be_progress;

/* With `debug`, each visit is shown with the schedule's reasons for it. */
be_progress be_progress_start(bool quiet, bool debug);
void be_progress_show(be_progress *progress, const be_run *run, const be_visit *visit);
void be_progress_end(const be_progress *progress);
