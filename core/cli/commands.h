#pragma once

#include "cli/recording.h"

typedef enum be_exit { BE_EXIT_OK, BE_EXIT_FAILED, BE_EXIT_REFUSED } be_exit;

#define BE_CUDA_IS_REQUIRED "CUDA is required, but cannot run"

/* Each leaves a message in `error` if it has one to give. */
be_exit be_command_run(be_recording *recording, be_error *error);
be_exit be_command_profile(be_recording *recording, be_error *error);
be_exit be_command_new(be_arena *arena, const be_options *options, be_child *child,
                       be_catalogue *catalogue, be_error *error);
be_exit be_command_check(be_arena *arena, const be_options *options, be_child *child,
                         be_catalogue *catalogue, be_error *error);
be_exit be_command_validate(be_arena *arena, const be_options *options, be_child *child,
                            be_catalogue *catalogue, be_error *error);
be_exit be_command_needed(be_arena *arena, const be_options *options, be_catalogue *catalogue);
be_exit be_command_machine(be_arena *arena, const be_options *options, be_child *child,
                           be_error *error);
be_exit be_command_report(be_arena *arena, const be_options *options, be_error *error);
be_exit be_command_compare(be_arena *arena, const be_options *options, be_error *error);

/* The verdict of `compare` on a run of two builds. `folder` is NULL for --out, or a new one. */
be_exit be_gate_builds(const be_run *run, const be_options *options, const char *folder,
                       be_error *error);
