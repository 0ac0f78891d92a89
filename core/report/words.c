#include "report/words.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <math.h>

const char *be_tuned_name(be_arena *arena, const be_entrant *entrant)
{
    return be_join(arena, entrant->variant, " ", be_setting_words(arena, entrant->tuning.label));
}

const char *be_timed_name(be_arena *arena, const be_entrant *entrant)
{
    return be_format(arena, "%s (%s)", be_tuned_name(arena, entrant),
                     be_timings[entrant->timing].name);
}

const char *be_sweep_name(be_arena *arena, const be_sweep *sweep)
{
    return be_join(arena, sweep->benchmark->name, " ", sweep->problem->values.label);
}

const char *be_sweep_title(be_arena *arena, const be_sweep *sweep)
{
    return be_join(arena, sweep->benchmark->title, ": ",
                   be_setting_words(arena, sweep->problem->values.label));
}

const char *be_size_words(be_arena *arena, const be_benchmark *benchmark, uint64_t size)
{
    return be_format(arena, "%s %s", be_grouped(size).text, benchmark->size_name);
}

const char *be_machine_words(be_arena *arena, const be_machine *machine)
{
    const char *const cpu = be_format(arena, "%s, %" PRIu32 " thread%s", machine->cpu,
                                      machine->threads, machine->threads == 1 ? "" : "s");
    const char *const both =
        be_join(arena, machine->card_count > 0 ? machine->cards[0].name : "", "; ", cpu);
    return machine->tag ? be_format(arena, "Machine %s: %s", machine->tag, both) : both;
}

const char *be_rate_unit(be_arena *arena, const be_benchmark *benchmark)
{
    if (benchmark->rate == BE_ELEMENTS_PER_S)
        return be_format(arena, "%s/s", benchmark->size_name);
    return benchmark->rate == BE_BYTES_PER_S ? "B/s" : "FLOP/s";
}

double be_work_of(const be_benchmark *benchmark, const be_point *point)
{
    const double work = benchmark->rate == BE_ELEMENTS_PER_S ? point->work.elements
                        : benchmark->rate == BE_BYTES_PER_S  ? point->work.bytes
                                                             : point->work.flops;
    return work > 0 ? work : (double)NAN;
}

bool be_has_times(const be_sweep *sweep, size_t entrant)
{
    for (size_t p = 0; p < sweep->point_count; p++)
        if (be_cell_verified(&sweep->points[p].cells[entrant]))
            return true;
    return false;
}

const char *be_baseline_words(be_arena *arena, const be_findings *findings, size_t count)
{
    const be_benchmark *const benchmark = findings->sweep->benchmark;
    const be_entrant *first = NULL;
    bool one_tuning = true;
    bool one_timing = true;
    for (const be_findings *found = findings; found < findings + count; found++)
        for (size_t e = 0; e < benchmark->entrant_count; e++)
            for (size_t p = 0; p < found->sweep->point_count; p++) {
                const be_speedup *const speedup = &found->against_baseline[e].speedups[p];
                if (isnan(speedup->ratio.value) || speedup->rival == e)
                    continue;
                const be_entrant *const rival = &benchmark->entrants[speedup->rival];
                first = first ? first : rival;
                one_tuning &= strcmp(rival->tuning.label, first->tuning.label) == 0;
                one_timing &= rival->timing == first->timing;
            }
    if (!first)
        return NULL;
    return be_format(arena, "%s (%s)", one_tuning ? be_tuned_name(arena, first) : first->variant,
                     one_timing ? be_timings[first->timing].name : "matching timing");
}
