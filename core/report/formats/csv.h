/* In a report on several machines, each file has one more column, which names the machine. */
#ifndef BE_REPORT_FORMATS_CSV_H
#define BE_REPORT_FORMATS_CSV_H

#include "report/machine_report.h"

#include <stdio.h>

void be_write_results(FILE *out, const be_machine_report *reports, size_t count);
void be_write_crossovers(FILE *out, const be_machine_report *reports, size_t count);
void be_write_placements(FILE *out, const be_machine_report *reports, size_t count);

#endif
