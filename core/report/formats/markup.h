/* Text and tables in HTML. Any text stays text. */
#ifndef BE_REPORT_FORMATS_MARKUP_H
#define BE_REPORT_FORMATS_MARKUP_H

#include "base/terminal.h"

/* Fit for an attribute too. */
void be_put_html(FILE *out, const char *text);
void be_put_html_table(FILE *out, const be_table *table);

#endif
