/* Making the requests that are about a point. */
#pragma once

#include "model/messages.h"
#include "schedule/schedule.h"

/* One entrant at one size, by its positions in a plan. */
typedef struct be_entrant_point {
    size_t benchmark, problem, entrant;
    uint64_t size;
} be_entrant_point;

/* A job at that point, with no entrants yet. `threads` is the machine's default. */
be_request be_job_make(be_arena *arena, be_request_kind kind, const be_plan *plan,
                       be_entrant_point point, uint32_t threads);

be_entrant_request *be_job_add(be_arena *arena, be_job_request *job, const be_entrant *entrant);

be_request be_job_of_visit(be_arena *arena, const be_run *run, const be_visit *visit);
