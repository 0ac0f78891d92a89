#ifndef BE_REPORT_FORMATS_GOOGLE_H
#define BE_REPORT_FORMATS_GOOGLE_H

#include "analysis/analysis.h"

#include <stdio.h>

/* benchmark.json, in Google Benchmark's format. `findings` has one for each sweep. */
void be_write_google(FILE *out, const be_run *run, const be_findings *findings);

#endif
