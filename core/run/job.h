#ifndef BE_RUN_JOB_H
#define BE_RUN_JOB_H

#include "schedule/schedule.h"

/* The request of worker/protocol.h for a visit that has no skipped task. `file` may be NULL: then
 * it is looked up by the size. */
json_t *be_job_make(const char *op, const be_visit *visit, const be_value *file, uint32_t threads);

#endif
