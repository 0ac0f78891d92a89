#include "run/progress.h"

#include "base/numbers.h"
#include "cpu/clock.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"
#define UNWRAPPED(text) "\033[?7l" text "\033[?7h"

static const double REDRAW_SECONDS = 0.2;
static const double CUDA_START_SECONDS = 0.5;

be_progress be_progress_start(bool quiet, bool debug)
{
    const char *const terminal = getenv("TERM");
    const bool dumb = terminal && strcmp(terminal, "dumb") == 0;
    return (be_progress){
        .quiet = quiet, .debug = debug, .on_terminal = isatty(STDERR_FILENO) && !dumb && !debug};
}

static const char *pass_words(be_arena *arena, const be_run *run, uint32_t pass)
{
    uint32_t passes = 0;
    for (size_t i = 0; i < run->plan.benchmark_count; i++)
        passes = BE_MAX(passes, run->plan.benchmarks[i].passes);
    const char *const words =
        pass == BE_PILOT ? "Pilot" : be_format(arena, "Pass %u of %u", pass, passes);
    const double left =
        be_schedule_seconds_left(run, run->machine.card_count > 0 ? CUDA_START_SECONDS : 0);
    return isnan(left) ? words
                       : be_format(arena, "%s, about %s left", words,
                                   be_duration_label(fmax(1, ceil(left))).text);
}

static void explain(const be_visit *visit)
{
    const be_benchmark *const benchmark = visit->sweep->benchmark;
    const char *const problem = visit->sweep->problem->values.label;
    fprintf(stderr, "Pass %u, [%s]%s%s, size %s:\n", visit->pass, benchmark->name,
            problem[0] ? " " : "", problem, be_grouped(visit->size).text);
    for (size_t i = 0; i < visit->entrant_count; i++) {
        const be_visit_entrant *const chosen = &visit->entrants[i];
        const be_entrant *const entrant = &benchmark->entrants[chosen->entrant];
        fprintf(stderr, "  %s%s%s (%s) is %s: %s\n", entrant->variant,
                entrant->tuning.label[0] ? " " : "", entrant->tuning.label,
                be_timings[entrant->timing].name, chosen->skip.text ? "skipped" : "measured",
                chosen->skip.text ? chosen->skip.text : chosen->why);
    }
}

void be_progress_show(be_progress *progress, const be_run *run, const be_visit *visit)
{
    if (progress->debug) {
        explain(visit);
        return;
    }
    const bool new_pass = !progress->begun || visit->pass > progress->pass;
    const bool stale =
        progress->on_terminal && be_seconds_since(progress->drawn_at) > REDRAW_SECONDS;
    if (progress->quiet || !(new_pass || stale))
        return;
    progress->begun = true;
    progress->pass = visit->pass;
    progress->drawn_at = be_now();

    be_arena arena = {0};
    const be_benchmark *const benchmark = visit->sweep->benchmark;
    const char *const words = pass_words(&arena, run, visit->pass);
    if (progress->on_terminal)
        fprintf(stderr, ERASE_LINE UNWRAPPED("%s: %s, %s %s"), words, benchmark->name,
                be_grouped(visit->size).text, benchmark->size_name);
    else
        fprintf(stderr, "%s\n", words);
    be_arena_free(&arena);
}

void be_progress_end(const be_progress *progress)
{
    if (progress->on_terminal && progress->begun)
        fputs(ERASE_LINE, stderr);
}
