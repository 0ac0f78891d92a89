/* The requests of `harness check`. None of them measures anything.
 *
 *   {"op": "try", JOB, "most_cost"} -> {"cost"} and, unless that is over a "most_cost" above 0,
 *        {"tasks": [{"skip"} or {"seconds"}], "judging": seconds, "reference": variant, "weakness"}
 *   {"op": "audit", JOB}            -> {"rejected": count, "doubts": [text]}
 *   {"op": "expose", JOB}           -> {"seconds"}, or {} if it was skipped
 */
#ifndef BE_WORKER_TRIAL_H
#define BE_WORKER_TRIAL_H

#include "worker/scene.h"

/* Calls each task twice on each of two inputs, and verifies every call. */
json_t *be_serve_try(const json_t *job, be_beacon *beacon);

/* Tests the workload's own hooks, with right answers from the job's only task: the same seed must
 * give the same inputs, and a spoiled output must be rejected. */
json_t *be_serve_audit(const json_t *job, be_beacon *beacon);

/* One call of the job's only task, for a worker under compute-sanitizer. */
json_t *be_serve_expose(const json_t *job, be_beacon *beacon);

/* One verified call, on input 0 or 1, of a runner that is set up. */
bool be_call_on(be_runner *runner, size_t input);

#endif
