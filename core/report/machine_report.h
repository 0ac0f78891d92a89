#ifndef BE_REPORT_MACHINE_REPORT_H
#define BE_REPORT_MACHINE_REPORT_H

#include "analysis/analysis.h"
#include "plots/chart.h"

/* One machine's run, with what has been made of it. */
typedef struct be_machine_report {
    const be_run *run;
    const be_findings *findings; /* one for each sweep */
    be_pictures pictures;
} be_machine_report;

#endif
