#pragma once

#include "model/machine.h"

#include <stdio.h>

/* A table for each GPU, with the CPU beside it, or one for the CPU alone. */
void be_print_ceilings(FILE *out, const be_machine *machine);
