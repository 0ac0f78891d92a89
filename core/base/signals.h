#pragma once

#include "base/error.h"

/* Turns the signals that ask a program to stop into a flag, and a closed pipe or a file size limit
 * into a failed write. */
void be_catch_signals(void);

/* The signal that asked to stop, or 0. */
int be_interrupted(void);

/* Stops the program as SIGTERM would. */
void be_interrupt(void);

/* For `return be_go_on(error) && ...`: false, with a message, once a signal has asked to stop. */
bool be_go_on(be_error *error);
