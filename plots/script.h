/* A chart's .gp and .dat in the making. The code only assigns variables: every command is in the
 * .gp files beside this one, and every text reaches gnuplot as a string that it cannot run. */
#pragma once

#include "plots/chart.h"

#include <stdio.h>

/* Starts as {0}. */
typedef struct be_script {
    be_arena arena;
    struct be_variable *variables;
    size_t variable_count;
    const char **data;
    size_t data_count;
} be_script;

void be_set_number(be_script *script, const char *name, double value);
void be_set_text(be_script *script, const char *name, const char *text);

/* Append to an array, and return the element's index, which counts from 1. */
size_t be_push_number(be_script *script, const char *array, double value);
size_t be_push_text(be_script *script, const char *array, const char *text);

/* Appends a line to the .dat. */
BE_PRINTF(2) void be_data_line(be_script *script, const char *format, ...);

/* In double quotes, with all that gnuplot might act on as octal escapes. */
const char *be_quoted(be_arena *arena, const char *text);

/* The variables, style.gp, and page.gp with `layout` in its place. */
void be_write_script(FILE *out, const be_script *script, const char *layout);
void be_write_data(FILE *out, const be_script *script);

/* Writes the two files under the caption's name, and frees the script. */
void be_chart_folder_add(be_chart_folder *folder, const be_caption *caption, be_script *script,
                         const char *layout);

/* The .gp files, embedded by the build. */
extern const char be_gp_style[], be_gp_page[], be_gp_lines[], be_gp_bars[], be_gp_heat[],
    be_gp_regions[];
