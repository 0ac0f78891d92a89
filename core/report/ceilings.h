#ifndef BE_REPORT_CEILINGS_H
#define BE_REPORT_CEILINGS_H

#include "model/machine.h"

#include <stdio.h>

/* As a table, with those of one GPU if the machine has it. */
void be_print_ceilings(FILE *out, const be_machine *machine, uint32_t device);

#endif
