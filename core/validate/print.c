#include "validate/validation.h"

#include "analysis/pairing.h"
#include "base/numbers.h"
#include "base/terminal.h"
#include "report/formats/csv.h"
#include "report/words.h"
#include "rule/source_code.h"

#include <inttypes.h>
#include <math.h>

typedef struct score {
    size_t judged, good, worst_point;
    be_finding worst;
} score;

static score score_under(const be_validation *validation, be_timing timing)
{
    score total = {0};
    for (size_t p = 0; p < validation->run.sweep_count; p++) {
        const be_finding finding =
            be_validation_finding(validation, p, timing, BE_MOST_VALIDATION_PASSES);
        if (isnan(finding.loss.value))
            continue;
        total.judged++;
        total.good += finding.loss.value <= BE_GOOD_LOSS ? 1U : 0U;
        if (finding.loss.value > total.worst.loss.value) {
            total.worst = finding;
            total.worst_point = p;
        }
    }
    return total;
}

static const char *point_words(be_arena *arena, const be_validation *validation, size_t point)
{
    const be_sweep *const sweep = &validation->run.sweeps[point];
    const be_values swept = {.items = sweep->problem->values.items,
                             .count = validation->section->space.dimension_count - 1};
    return be_join(arena, be_size_words(arena, sweep->benchmark, sweep->points->size), ", ",
                   be_values_words(arena, &swept));
}

static const char *worst_words(be_arena *arena, const be_validation *validation, const score *total)
{
    const be_entrant *const entrants = validation->run.plan.benchmarks->entrants;
    const be_estimate loss = total->worst.loss;
    const char *const where = point_words(arena, validation, total->worst_point);
    const char *const chosen = be_tuned_name(arena, &entrants[total->worst.chosen]);
    const char *const rival = be_tuned_name(arena, &entrants[total->worst.rival]);
    if (isinf(loss.value))
        return be_format(arena, "At %s it chose %s, which could not run, although %s could.", where,
                         chosen, rival);
    if (loss.value < 1.005)
        return "Its worst loss is 1.00x: nothing else was faster.";
    return be_format(
        arena, "Its worst loss is %.2fx%s, at %s: it chose %s, and %s was faster.", loss.value,
        isnan(loss.low) ? "" : be_format(arena, " (interval %.2f to %.2f)", loss.low, loss.high),
        where, chosen, rival);
}

static void print_score(be_arena *arena, FILE *out, const be_validation *validation,
                        be_timing timing)
{
    const score total = score_under(validation, timing);
    const size_t idle = validation->run.sweep_count - total.judged;
    fprintf(out, "  %s (%s)\n", be_timings[timing].name, be_timings[timing].summary);
    if (total.judged > 0) {
        /* Rounded down, so that one miss among many never reads as 100%. */
        fprintf(out, "    The rule chose within 10%% of the best at %zu of %zu points (%.1f%%).\n",
                total.good, total.judged,
                floor(1000 * (double)total.good / (double)total.judged) / 10);
        be_print_paragraph(out, 4, 4, worst_words(arena, validation, &total));
    }
    if (idle > 0)
        fprintf(out, "    No variant could run at %zu of the points, which are not counted.\n",
                idle);
}

/* The first of each entrant. */
static void print_failures(be_arena *arena, FILE *out, const be_validation *validation)
{
    const be_benchmark *const benchmark = validation->run.plan.benchmarks;
    for (size_t e = 0; e < benchmark->entrant_count; e++)
        for (size_t p = 0; p < validation->run.sweep_count; p++) {
            const be_cell *const cell = &validation->run.sweeps[p].points->cells[e];
            if (cell->status == BE_STATUS_OK || cell->status == BE_STATUS_SKIPPED)
                continue;
            be_print_paragraph(out, 2, 4,
                               be_format(arena, "%s has the status %s at %s: %s",
                                         be_timed_name(arena, &benchmark->entrants[e]),
                                         be_status_names[cell->status],
                                         point_words(arena, validation, p), cell->cause.text));
            break;
        }
}

void be_validation_print(FILE *out, const be_validation *validation)
{
    be_arena arena = {0};
    const be_benchmark *const benchmark = validation->run.plan.benchmarks;
    const size_t count = validation->run.sweep_count;
    const char *heading =
        be_format(&arena, "%zu random point%s that the run did not measure: %s.", count,
                  count == 1 ? "" : "s", be_range_of_space(&arena, &validation->section->space));
    if (count == 0)
        heading = benchmark->sizes[0].file.name
                      ? "Files set its sizes, so there are no other points to try."
                      : "The run measured every point in its range, so there are no others to try.";
    be_print_paragraph(out, 0, 2, be_format(&arena, "[%s] %s", benchmark->name, heading));
    for (size_t rank = 0; count > 0 && rank < BE_TIMING_COUNT; rank++) {
        const be_timing timing = be_headline_timing_at(rank);
        if (validation->timings >> timing & 1)
            print_score(&arena, out, validation, timing);
    }
    print_failures(&arena, out, validation);
    for (size_t w = 0; w < validation->run.warnings.count; w++)
        be_print_paragraph(out, 2, 4, validation->run.warnings.items[w]);
    fputc('\n', out);
    be_arena_free(&arena);
}

static void write_rows(FILE *out, const be_validation *validation, size_t point, be_timing timing)
{
    const be_sweep *const sweep = &validation->run.sweeps[point];
    const be_finding finding =
        be_validation_finding(validation, point, timing, BE_MOST_VALIDATION_PASSES);
    for (size_t e = 0; e < sweep->benchmark->entrant_count; e++) {
        const be_entrant *const entrant = &sweep->benchmark->entrants[e];
        const be_cell *const cell = &sweep->points->cells[e];
        if (!cell->seen || !be_races_under(entrant, timing))
            continue;
        be_csv_text(out, sweep->benchmark->name);
        be_csv_text(out, sweep->problem->values.label);
        fprintf(out, "%" PRIu64 ",%s,", sweep->points->size, be_timings[timing].name);
        be_csv_text(out, entrant->variant);
        be_csv_text(out, entrant->tuning.label);
        fprintf(out, "%s,%s,", be_status_names[cell->status], e == finding.chosen ? "yes" : "no");
        const be_estimate time = be_cell_time(cell, BE_MOST_VALIDATION_PASSES);
        const double figures[] = {finding.loss.value, finding.loss.low, finding.loss.high};
        for (size_t f = 0; f < BE_COUNT(figures); f++)
            be_csv_number(out, e == finding.chosen ? figures[f] : (double)NAN);
        be_csv_number(out, time.value);
        fprintf(out, "%" PRIu32 "\n", be_cell_verified(cell) ? time.passes + 1 : 0);
    }
}

void be_write_validations(FILE *out, const be_validation *validations, size_t count)
{
    fputs("benchmark,params,size,timing,variant,tuning,status,chosen,loss,loss_low,loss_high,"
          "median_s,passes\n",
          out);
    for (const be_validation *validation = validations; validation < validations + count;
         validation++)
        for (size_t p = 0; p < validation->run.sweep_count; p++)
            for (be_timing timing = 0; timing < BE_TIMING_COUNT; timing++)
                if (validation->timings >> timing & 1)
                    write_rows(out, validation, p, timing);
}
