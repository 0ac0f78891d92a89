/* Command lines to show to the user, quoted for a shell. */
#pragma once

#include "plan/plan.h"
#include "store/run.h"

const char *be_shell_word(be_arena *arena, const char *word);

/* How the user began this run, less the options that choose sections and the output folder. */
typedef struct be_invocation {
    const char *program;
    be_words plugin_paths;
    const be_overrides *overrides;
} be_invocation;

/* The command that measures one entrant at one point again. */
const char *be_repeat_command(be_arena *arena, const be_invocation *invocation, const be_plan *plan,
                              const be_record *record);

/* The same for `harness check`, whose plan has the plugin in place of a config. */
const char *be_recheck_command(be_arena *arena, const be_invocation *invocation,
                               const be_plan *plan, const be_record *record);
