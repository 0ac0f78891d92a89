/* Text and tables in HTML, Markdown and LaTeX. Any text stays text. */
#ifndef BE_REPORT_FORMATS_MARKUP_H
#define BE_REPORT_FORMATS_MARKUP_H

#include "base/terminal.h"
#include "report/machine_report.h"

/* Fit for an attribute too. */
void be_put_html(FILE *out, const char *text);
void be_put_html_table(FILE *out, const be_table *table);

/* Every table of a report. The LaTeX is a whole document, of which any tabular stands alone. */
void be_write_markdown(FILE *out, const be_machine_report *reports, size_t count);
void be_write_latex(FILE *out, const be_machine_report *reports, size_t count);

#endif
