#ifndef BE_REPORT_FORMATS_HTML_H
#define BE_REPORT_FORMATS_HTML_H

#include "report/machine_report.h"

#include <stdio.h>

/* report.html: one page with no script, which loads nothing. `overlays` are of all the reports. */
void be_write_html(FILE *out, const be_machine_report *reports, size_t count,
                   const be_pictures *overlays);

#endif
