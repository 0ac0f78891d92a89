#pragma once

/* Turns the signals that ask a program to stop into a flag, and a closed pipe or a file size limit
 * into a failed write. */
void be_catch_signals(void);

/* The signal that asked to stop, or 0. */
int be_interrupted(void);
