#include "report/words.h"

#include "base/numbers.h"
#include "model/keys.h"

#include <inttypes.h>
#include <math.h>

const char *be_value_words(be_arena *arena, const be_value *value)
{
    static const char *const suffixes[] = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};
    if (!value)
        return "";
    double number = value->number;
    const bool plain_digits = strcmp(be_format(arena, "%.0f", number), value->text) == 0;
    if (!(plain_digits && number >= 10000 && fmod(number, 1000) != 0))
        return be_format(arena, "%s=%s", value->name, value->shown ? value->shown : value->text);
    size_t power = 0;
    for (; fmod(number, 1024) == 0 && power + 1 < BE_COUNT(suffixes); power++)
        number /= 1024;
    return be_format(arena, "%s=%.0f%s", value->name, number, suffixes[power]);
}

const char *be_values_words(be_arena *arena, const be_values *values)
{
    const char *words = "";
    for (size_t i = 0; i < values->count; i++)
        if (values->items[i].shown)
            words = be_join(arena, words, " ", be_value_words(arena, &values->items[i]));
    return words;
}

const char *be_with_warning(be_arena *arena, const be_benchmark *benchmark, const char *title)
{
    return be_join(arena, title, " ", benchmark->output.unverified ? "(unverified)" : "");
}

const char *be_median_words(const be_benchmark *benchmark)
{
    return be_runs_programs(benchmark) ? "Median time of a run" : "Median time of a call";
}

const char *be_with_timing(be_arena *arena, const char *name, be_timing timing)
{
    return be_format(arena, "%s (%s)", name, be_timings[timing].name);
}

const char *be_tuned_name(be_arena *arena, const be_entrant *entrant)
{
    return be_join(arena, entrant->variant, " ", be_values_words(arena, &entrant->tuning));
}

const char *be_timed_name(be_arena *arena, const be_entrant *entrant)
{
    return be_with_timing(arena, be_tuned_name(arena, entrant), entrant->timing);
}

be_values be_winning_tuning(be_arena *arena, const be_sweep *sweep, size_t point,
                            const be_side *side, size_t best)
{
    const be_entrant *const entrants = sweep->benchmark->entrants;
    const be_side tied = be_tied_with(arena, sweep, point, side, best);
    be_values shared = entrants[best].tuning;
    for (size_t i = 0; i < tied.count; i++) {
        const be_entrant *const other = &entrants[tied.entrants[i]];
        if (!be_same_variant_and_timing(other, &entrants[best]))
            continue;
        for (size_t v = 0; v < other->tuning.count; v++) {
            const be_value *const value = &other->tuning.items[v];
            if (!be_equal_value(value, be_values_find(&shared, value->name)))
                shared = be_values_without(arena, &shared, value->name);
        }
    }
    return shared;
}

const char *be_winning_name(be_arena *arena, const be_sweep *sweep, size_t point,
                            const be_side *side, size_t best)
{
    const be_values tuning = be_winning_tuning(arena, sweep, point, side, best);
    return be_join(arena, sweep->benchmark->entrants[best].variant, " ",
                   be_values_words(arena, &tuning));
}

const char *be_sweep_name(be_arena *arena, const be_sweep *sweep)
{
    return be_with_warning(
        arena, sweep->benchmark,
        be_join(arena, sweep->benchmark->name, " ", sweep->problem->values.label));
}

const char *be_sweep_title(be_arena *arena, const be_sweep *sweep)
{
    return be_with_warning(arena, sweep->benchmark,
                           be_join(arena, sweep->benchmark->title, ": ",
                                   be_values_words(arena, &sweep->problem->values)));
}

const char *be_size_words(be_arena *arena, const be_benchmark *benchmark, uint64_t size)
{
    return be_format(arena, "%s %s", be_grouped(size).text, benchmark->size_name);
}

const char *be_range_words(be_arena *arena, uint64_t from, uint64_t to, const char *unit)
{
    const char *const last = be_join(arena, be_strdup(arena, be_grouped(to).text), " ", unit);
    return from == to ? be_format(arena, "at %s", last)
                      : be_format(arena, "from %s to %s", be_grouped(from).text, last);
}

const char *be_gpu_words(be_arena *arena, const be_machine *machine, const be_benchmark *benchmark)
{
    be_names cards = {0};
    bool uses_only_others = false;
    for (size_t e = 0; benchmark && e < benchmark->entrant_count; e++)
        uses_only_others |= be_entrant_on_gpu(&benchmark->entrants[e]) && !be_uses_cuda(benchmark);
    for (size_t c = 0; c < machine->card_count && !uses_only_others; c++)
        if (!benchmark || benchmark->device == machine->cards[c].device)
            be_names_add(arena, &cards, be_card_words(arena, machine, &machine->cards[c]));
    for (size_t i = 0; !benchmark && i < machine->other_gpus.count; i++)
        be_names_add(arena, &cards, machine->other_gpus.items[i]);
    for (size_t e = 0; benchmark && e < benchmark->entrant_count; e++)
        if (benchmark->entrants[e].device_name)
            be_names_add(arena, &cards, benchmark->entrants[e].device_name);
    return be_names_list(arena, &cards);
}

static const char *plural(uint32_t count)
{
    return count == 1 ? "" : "s";
}

const char *be_cpu_words(be_arena *arena, const be_machine *machine)
{
    const be_cpu_layout *const layout = &machine->layout;
    const char *cache =
        be_format(arena, "%s of last-level cache", be_bytes_label(machine->cache).text);
    if (layout->total_cache > machine->cache)
        cache = be_format(arena, "%s of last-level cache (%s for one thread)",
                          be_bytes_label(layout->total_cache).text,
                          be_bytes_label(machine->cache).text);
    return be_format(arena, "%s: %u CPU%s usable, %s, %s of memory", machine->cpu, machine->cpus,
                     plural(machine->cpus), machine->cache > 0 ? cache : "caches of unknown size",
                     be_bytes_label(machine->memory).text);
}

const char *be_cores_words(be_arena *arena, const be_machine *machine)
{
    const be_cpu_layout *const layout = &machine->layout;
    if (layout->cores == 0)
        return NULL;
    const uint32_t slow = layout->efficiency_cores;
    const uint32_t fast = layout->cores - slow;
    const char *text = be_format(arena, "%u core%s", fast, plural(fast));
    if (fast == 0)
        text = be_format(arena, "%u efficiency core%s", slow, plural(slow));
    else if (slow > 0)
        text =
            be_format(arena, "%u performance and %u efficiency core%s", fast, slow, plural(slow));
    if (layout->sockets > 1)
        text = be_format(arena, "%s on %u sockets", text, layout->sockets);
    if (!layout->own_places)
        return text;
    const char *const kind = fast > 0 ? ", a performance core" : ", an efficiency core";
    return be_format(arena, "%s; serial code runs on CPU %u%s", text, layout->serial_cpu,
                     slow > 0 ? kind : "");
}

const char *be_card_memory_words(be_arena *arena, const be_card *card)
{
    return be_format(arena, "%s of L2, %s of memory%s", be_bytes_label(card->cache).text,
                     be_bytes_label(card->memory).text,
                     card->integrated ? ", shared with the CPU" : "");
}

const char *be_machine_words(be_arena *arena, const be_machine *machine,
                             const be_benchmark *benchmark)
{
    const char *cpu = be_format(arena, "%s, %" PRIu32 " thread%s", machine->cpu, machine->threads,
                                plural(machine->threads));
    const uint32_t cores = be_cores_for(machine, machine->threads);
    if (cores < machine->threads)
        cpu = be_format(arena, "%s on %" PRIu32 " core%s", cpu, cores, plural(cores));
    const char *const both = be_join(arena, be_gpu_words(arena, machine, benchmark), "; ", cpu);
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

be_side be_shown_entrants(be_arena *arena, const be_findings *findings, size_t count)
{
    const be_benchmark *const benchmark = findings->sweep->benchmark;
    be_side shown = {0};
    for (size_t rank = 0; rank < BE_TIMING_COUNT; rank++)
        for (size_t e = 0; e < benchmark->entrant_count; e++) {
            bool has_times = false;
            for (size_t s = 0; s < count; s++)
                has_times = has_times || be_has_times(findings[s].sweep, e);
            if (has_times && benchmark->entrants[e].timing == be_timing_shown_at(rank))
                *BE_PUSH(arena, shown.entrants, shown.count) = e;
        }
    return shown;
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
                one_tuning &= be_equal_values(&rival->tuning, &first->tuning);
                one_timing &= rival->timing == first->timing;
            }
    if (!first)
        return NULL;
    if (strcmp(benchmark->baseline, BE_BEST_CPU) == 0 && !be_entrant_on_gpu(first))
        return be_with_timing(arena, be_side_words(BE_BEST_CPU), first->timing);
    return be_format(arena, "%s (%s)", one_tuning ? be_tuned_name(arena, first) : first->variant,
                     one_timing ? be_timings[first->timing].name : "matching timing");
}

const char *be_judgement_sentence(be_arena *arena, const be_judgement *judgement)
{
    return be_format(arena, "%s: expect \"%s\" %s%s.",
                     be_join(arena, judgement->benchmark, " ", judgement->problem),
                     judgement->expectation, judgement->held ? "holds" : "FAILS ",
                     judgement->breach ? judgement->breach : "");
}

bool be_is_a_judgement(be_arena *arena, const be_run *run, const char *warning)
{
    for (size_t j = 0; j < run->judgement_count; j++)
        if (strcmp(warning, be_judgement_sentence(arena, &run->judgements[j])) == 0)
            return true;
    return false;
}

const char *be_marked(be_arena *arena, const be_benchmark *benchmark, const char *heading)
{
    return be_is_predicted(benchmark) ? be_format(arena, "%s (predicted)", heading) : heading;
}

const char *be_with_what_if(be_arena *arena, const be_benchmark *benchmark, const char *caption)
{
    const char *const words = be_what_if_words(arena, benchmark);
    return words ? be_format(arena, "%s. %s", words, caption) : caption;
}

/* Those of a sweep's values that tell it from the benchmark's other sweeps. */
static be_values swept_values(be_arena *arena, const be_sweep *sweep)
{
    const be_benchmark *const benchmark = sweep->benchmark;
    const be_values *const own = &sweep->problem->values;
    be_values swept = *own;
    for (const be_value *value = own->items; value < own->items + own->count; value++) {
        size_t s = 0;
        while (s < benchmark->problem_count &&
               be_equal_value(value, be_values_find(&benchmark->problems[s].values, value->name)))
            s++;
        if (s == benchmark->problem_count)
            swept = be_values_without(arena, &swept, value->name);
    }
    return swept;
}

static bool has_namesake(const be_run *run, const be_benchmark *benchmark)
{
    size_t count = 0;
    for (size_t b = 0; b < run->plan.benchmark_count; b++)
        count += strcmp(run->plan.benchmarks[b].title, benchmark->title) == 0;
    return count > 1;
}

const char *be_row_title(be_arena *arena, const be_run *run, const be_sweep *sweep,
                         const char *brackets)
{
    const be_values shown = swept_values(arena, sweep);
    const char *title =
        be_join(arena, sweep->benchmark->title, ": ", be_values_words(arena, &shown));
    if (has_namesake(run, sweep->benchmark))
        title = be_format(arena, "%s [%s]", title, sweep->benchmark->name);
    if (brackets)
        title = be_format(arena, "%s (%s)", title, brackets);
    title = be_with_warning(arena, sweep->benchmark, title);
    title = be_join(arena, title, ", on ", be_which_card(arena, &run->machine, sweep->benchmark));
    return be_join(arena, title, ", on ", run->machine.tag ? run->machine.tag : "");
}
