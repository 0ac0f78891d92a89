/* The steps from a config to an open results.jsonl, which running and profiling share. */
#pragma once

#include "cli/options.h"
#include "run/child.h"
#include "store/writer.h"

typedef struct be_recording {
    const be_options *options;
    be_child *child;
    be_run run;
    const char *folder; /* NULL until the writer has been tried */
    be_writer writer;
    const char *warning; /* from planning, to be stored; or NULL */
} be_recording;

/* Makes the plan and describes the machine. Writes nothing. */
bool be_recording_plan(be_recording *recording, be_catalogue *catalogue, be_error *error);

/* Adds the ceilings, and opens the folder. With `join`, a run of the same plan may be there. */
bool be_recording_open(be_recording *recording, bool join, be_error *error);
