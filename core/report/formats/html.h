#ifndef BE_REPORT_FORMATS_HTML_H
#define BE_REPORT_FORMATS_HTML_H

#include "report/study.h"

#include <stdio.h>

/* report.html: one page with no script, which loads nothing. `overlays` are of all the studies. */
void be_write_html(FILE *out, const be_study *studies, size_t count, const be_pictures *overlays);

#endif
