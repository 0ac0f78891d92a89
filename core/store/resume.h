#pragma once

#include "store/run.h"

/* Whether a run that has yet to begin may add its measurements to a stored one. */
bool be_may_resume(const be_run *stored, const be_run *current, be_error *error);
