/* What tables, sentences, CSV files and charts all call things. */
#ifndef BE_REPORT_WORDS_H
#define BE_REPORT_WORDS_H

#include "analysis/analysis.h"
#include "analysis/match.h"
#include "base/names.h"
#include "report/labels.h"

const char *be_tuned_name(be_arena *arena, const be_entrant *entrant); /* cuda streams=4 */
const char *be_timed_name(be_arena *arena, const be_entrant *entrant); /* cuda streams=4 (pinned) */
const char *be_sweep_name(be_arena *arena, const be_sweep *sweep);     /* sort keys=u32 */
const char *be_sweep_title(be_arena *arena, const be_sweep *sweep);    /* Radix sort: keys=u32 */
const char *be_size_words(be_arena *arena, const be_benchmark *benchmark, uint64_t size);

/* The CPU and its threads, after the GPU and the machine's tag if it has them. */
const char *be_machine_words(be_arena *arena, const be_machine *machine);

/* keys/s, B/s or FLOP/s, and how many of them one call stands for. */
const char *be_rate_unit(be_arena *arena, const be_benchmark *benchmark);
double be_work_of(const be_benchmark *benchmark, const be_point *point);

/* Whether an entrant has a verified time anywhere in a sweep. */
bool be_has_times(const be_sweep *sweep, size_t entrant);

/* What the speedups of some sweeps of one benchmark are over: "serial (host)". NULL if there are
 * no speedups. */
const char *be_baseline_words(be_arena *arena, const be_findings *findings, size_t count);

#endif
