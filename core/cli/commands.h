#ifndef BE_CLI_COMMANDS_H
#define BE_CLI_COMMANDS_H

#include "cli/options.h"
#include "run/child.h"
#include "store/run.h"

typedef enum be_exit { BE_EXIT_OK, BE_EXIT_FAILED, BE_EXIT_REFUSED } be_exit;

/* Each leaves a message in `error` if it has one to give. */
be_exit be_command_run(be_arena *arena, const be_options *options, be_child *child,
                       be_catalogue *catalogue, be_error *error);
be_exit be_command_profile(be_arena *arena, const be_options *options, be_child *child,
                           be_catalogue *catalogue, be_error *error);
be_exit be_command_new(be_arena *arena, const be_options *options, be_catalogue *catalogue,
                       be_error *error);
be_exit be_command_machine(const be_options *options, be_child *child, be_error *error);
be_exit be_command_report(be_arena *arena, const be_options *options, be_error *error);
be_exit be_command_compare(be_arena *arena, const be_options *options, be_error *error);

/* --out, or else a new folder under results/ that is named after the config or command. */
const char *be_out_folder(be_arena *arena, const be_options *options, be_error *error);

/* The results.jsonl of a run that is given as its folder or as that file. */
const char *be_run_path(be_arena *arena, const char *subject);

/* Reads such a run into one that has only its arena so far. */
bool be_load_run(be_run *run, const char *subject, be_error *error);

#endif
