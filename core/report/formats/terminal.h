#ifndef BE_REPORT_FORMATS_TERMINAL_H
#define BE_REPORT_FORMATS_TERMINAL_H

#include "analysis/analysis.h"

#include <stdio.h>

/* Tables and verdicts, then what was not ok, remarks and warnings. One findings for each sweep. */
void be_print_report(FILE *out, const be_run *run, const be_findings *findings);

/* A small chart of the first headline, if it spans several sizes. */
void be_print_text_chart(FILE *out, const be_findings *findings);

#endif
