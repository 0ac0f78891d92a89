#ifndef BE_REPORT_CEILINGS_H
#define BE_REPORT_CEILINGS_H

#include "model/ceilings.h"

#include <stdint.h>
#include <stdio.h>

/* As a table, for a team of that many threads. */
void be_ceilings_print(const be_ceilings *ceilings, uint32_t threads, FILE *out);

#endif
