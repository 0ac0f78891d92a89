/* What plugins print. A routine that prints in every call would bury our own messages under
 * thousands of lines, so only the first few reach stderr, and a file keeps them all. */
#pragma once

#include "base/arena.h"

#include <stdio.h>

typedef struct be_printout {
    be_arena *arena;
    int fd;             /* a nameless file, which is the workers' stdout and stderr */
    const char *folder; /* the run's, once there is one; until then a temporary file serves */
    size_t shown_bytes, shown_lines, shown_endings;
    const char *path; /* of the file that keeps them; NULL while all has been shown */
    size_t kept_bytes;
} be_printout;

/* Passes on what has been printed since the last time. After a failure, the last lines may say why,
 * so those are shown too. */
void be_printout_pass_on(be_printout *printout, bool after_failure);

/* For a worker that is still at work: a loop that prints must not fill the disk. */
void be_printout_keep_small(be_printout *printout);
