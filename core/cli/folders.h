/* Where runs are written and read. */
#pragma once

#include "cli/options.h"

/* --out, or else a new folder under results/ that is named after the config or command. */
const char *be_out_folder(be_arena *arena, const be_options *options, be_error *error);

/* The results.jsonl of a run that is given as its folder or as that file. */
const char *be_run_path(be_arena *arena, const char *subject);

/* Reads such a run into one that has only its arena so far. */
bool be_load_run(be_run *run, const char *subject, be_error *error);
