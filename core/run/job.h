#ifndef BE_RUN_JOB_H
#define BE_RUN_JOB_H

#include "model/messages.h"
#include "schedule/schedule.h"

/* The request for a visit that has no skipped entrant. `threads` is the machine's default. */
be_request be_job_make(be_arena *arena, be_request_kind kind, const be_visit *visit,
                       uint32_t threads);

#endif
