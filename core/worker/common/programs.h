/* Running a whole program, and keeping what it prints. */
#pragma once

#include "worker/common/job.h"

/* A NUL follows the last byte, but there may be others before it. */
typedef struct be_printed {
    char *bytes;
    size_t count;
} be_printed;

typedef struct be_process {
    /* The caller sets these. */
    const be_program *program;
    const be_entrant_request *entrant; /* whose tuning and threads fill it in, or NULL */
    be_phase phase;
    const be_printed *output, *expected; /* for a checker, the files of those names */

    double seconds; /* from just before its start until it has exited */
    int exit_status;
    be_printed out, err;
} be_process;

/* Takes the place of a plugin in a job of programs, so that the job is opened, shuffled into rounds
 * and reported like any other. */
const be_loaded *be_programs_as_plugin(be_job *job);

/* Fails the job if the program cannot start, crashes or prints too much. The supervisor ends one
 * that takes too long. */
bool be_run_process(be_job *job, be_arena *arena, be_process *process);

/* ": " and the last line that it printed, on stderr if it used that; or "". */
const char *be_last_line(be_arena *arena, const be_process *process);

/* Safe to show: cut short, and with ? for each byte that is not plain text. */
const char *be_shown_text(be_arena *arena, const char *bytes, size_t count);
