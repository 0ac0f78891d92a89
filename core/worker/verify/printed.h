/* Reading what programs print: whether two outputs agree, and which time one reports. */
#pragma once

#include "worker/common/programs.h"

typedef struct be_text_rules {
    regex_t ignore, time; /* lines that match either are left out of the comparison */
    bool has_ignore, has_time;
    be_time_unit time_unit;
    double relative, absolute; /* the tolerances; if both are 0, numbers are text like the rest */
} be_text_rules;

/* Close them even after a failure. */
bool be_text_rules_open(be_text_rules *rules, const be_job_request *request, be_error *error);
void be_text_rules_close(be_text_rules *rules);

/* Blank lines, and blanks at the end of a line, never count. The error says where they differ. */
bool be_texts_agree(be_arena *arena, const be_text_rules *rules, be_printed got,
                    be_printed expected, be_error *error);

bool be_has_lines_to_compare(const be_text_rules *rules, be_printed text);

/* From the last line that matches, on stdout or else on stderr. */
bool be_read_printed_time(be_arena *arena, const be_text_rules *rules, const be_process *process,
                          double *seconds, be_error *error);
