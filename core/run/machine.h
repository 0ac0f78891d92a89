/* The machine and the conditions of a run. */
#pragma once

#include "base/text.h"
#include "model/machine.h"
#include "run/child.h"

/* OMP_NUM_THREADS, or else the CPUs that the affinity mask and the cgroup allow. */
uint32_t be_default_threads(void);

/* False, with the reason, if that GPU cannot be used. */
bool be_ask_for_card(be_arena *arena, be_child *child, uint32_t device, be_card *card,
                     be_error *why);

/* Opens the GPUs that the plan would use or, if `with_gpu`, names. It measures no ceilings. */
be_machine be_machine_describe(be_arena *arena, be_child *child, const be_plan *plan,
                               bool with_gpu);

/* What is wrong with the way that an entrant's plugin was compiled. */
be_words be_build_warnings(be_arena *arena, const be_benchmark *benchmark,
                           const be_entrant *entrant);

/* The warning for a plugin whose kernels were compiled for an older generation of GPU than this
 * card's, or NULL. */
const char *be_old_kernels_warning(be_arena *arena, const be_plugin_file *plugin,
                                   const be_card *card);

/* Notices other work on our CPUs. Our own is known only for workers that have ended. */
typedef struct be_load_meter {
    int64_t since;
    double others;
} be_load_meter;

be_load_meter be_load_meter_start(void);

/* Looks at the time since the last check. False if that is under `shortest` seconds. */
bool be_machine_was_busy(be_load_meter *meter, double shortest);
