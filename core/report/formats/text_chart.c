/* The first headline as rows of bars, for a terminal of 80 columns. */
#include "report/formats/formats.h"

#include "report/digits.h"

#include <math.h>

enum { MOST_ROWS = 16, BAR_COLUMNS = 40 };

static bool is_drawn(const be_findings *findings, size_t point)
{
    return !findings->sweep->points[point].refined &&
           findings->headlines->speedups[point].ratio.value > 0;
}

void be_print_text_chart(FILE *out, const be_findings *findings)
{
    const be_sweep *const sweep = findings->sweep;
    double least = 0, most = 0;
    size_t rows = 0;
    for (size_t p = 0; findings->headline_count > 0 && p < sweep->point_count; p++)
        if (is_drawn(findings, p)) {
            least = fmin(least, log2(findings->headlines->speedups[p].ratio.value));
            most = fmax(most, log2(findings->headlines->speedups[p].ratio.value));
            rows++;
        }
    if (rows < 2)
        return;
    /* Small differences stay small: the width stands for a factor of at least 4. */
    const double scale = BAR_COLUMNS / fmax(most - least, 2);
    const long axis = lround(-least * scale);
    const size_t step = (rows + MOST_ROWS - 1) / MOST_ROWS;
    const int width = (int)strlen(be_grouped(sweep->points[sweep->point_count - 1].size).text);
    fprintf(out, "  Speedup by size (%s), on a log scale: slower | faster\n",
            be_timings[findings->headlines->timing].name);
    for (size_t p = 0; p < sweep->point_count; p++) {
        if (!is_drawn(findings, p) || --rows % step != 0)
            continue;
        const be_speedup *const speedup = &findings->headlines->speedups[p];
        const long tip = axis + lround(log2(speedup->ratio.value) * scale);
        fprintf(out, "  %*s  ", width, be_grouped(sweep->points[p].size).text);
        for (long column = 0; column <= BE_MAX(axis, tip); column++)
            fputc(column == axis ? '|' : column >= BE_MIN(axis, tip) ? '#' : ' ', out);
        fprintf(out, " %s\n", be_speedup_label(speedup).text);
    }
    fputc('\n', out);
}
