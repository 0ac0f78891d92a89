/* A pass is a repetition, so that Google's compare.py judges by passes, as we do. The
 * entries are written one by one: a tree of them all would take gigabytes for the largest runs. */
#include "report/formats/formats.h"

#include "base/json.h"
#include "model/keys.h"
#include "report/words.h"

#include <inttypes.h>
#include <math.h>

static const double nanoseconds = 1e9;

typedef struct listing {
    FILE *out;
    const char *separator;
    const char *label; /* for the entries in hand: their card if the run used several, and what they
                          predict */
} listing;

/* Takes the reference. */
static void put_json(FILE *out, json_t *json)
{
    json_dumpf(json, out, JSON_REAL_PRECISION(BE_MEASURED_DIGITS));
    json_decref(json);
}

static void put_entry(listing *list, const char *name, const char *suffix, json_t *fields)
{
    json_t *const entry =
        json_pack("{s:s+, s:s, s:s}", "name", name, suffix, "run_name", name, "time_unit", "ns");
    json_object_update_new(entry, fields);
    if (list->label[0])
        json_object_set_new(entry, "label", be_json_text(list->label));
    fputs(list->separator, list->out);
    list->separator = ",\n";
    put_json(list->out, entry);
}

static json_t *rate(double amount, double seconds)
{
    return amount > 0 ? json_real(amount / seconds) : NULL;
}

/* There is one clock, but readers want both times. */
static json_t *timed(json_t *fields, const be_call_work *work, double seconds, size_t iterations)
{
    json_object_update_new(
        fields,
        json_pack("{s:I, s:f, s:f, s:o*, s:o*}", "iterations", (json_int_t)iterations, "real_time",
                  seconds * nanoseconds, "cpu_time", seconds * nanoseconds, "items_per_second",
                  rate(work->elements, seconds), "bytes_per_second", rate(work->bytes, seconds)));
    return fields;
}

/* sort/keys=u32/cuda/pinned/1024 */
static const char *name_of(be_arena *arena, const be_sweep *sweep, size_t p, size_t e)
{
    const be_entrant *const entrant = &sweep->benchmark->entrants[e];
    const char *const params =
        be_join(arena, sweep->problem->values.label, " ", entrant->tuning.label);
    return be_format(arena, "%s/%s/%s/%" PRIu64,
                     be_join(arena, sweep->benchmark->name, "/", params), entrant->variant,
                     be_timings[entrant->timing].name, sweep->points[p].size);
}

static void put_cell(listing *list, const be_sweep *sweep, size_t p, size_t e)
{
    const be_point *const point = &sweep->points[p];
    const be_cell *const cell = &point->cells[e];
    const be_estimate time = be_time_of(sweep, p, e);
    if (time.passes == 0)
        return;
    be_arena arena = {0};
    const char *const name = name_of(&arena, sweep, p, e);
    const int repetitions = (int)time.passes;
    int index = 0;
    for (uint32_t pass = 1; pass <= sweep->benchmark->passes; pass++)
        if (!isnan(cell->medians[pass]))
            put_entry(list, name, "",
                      timed(json_pack("{s:s, s:i, s:i}", "run_type", "iteration", "repetitions",
                                      repetitions, "repetition_index", index++),
                            &point->work, cell->medians[pass], cell->sample_count / time.passes));
    put_entry(list, name, "_median",
              timed(json_pack("{s:s, s:i, s:s, s:s}", "run_type", "aggregate", "repetitions",
                              repetitions, "aggregate_name", "median", "aggregate_unit", "time"),
                    &point->work, time.value, time.passes));
    be_arena_free(&arena);
}

void be_write_google(FILE *out, const be_machine_report *report)
{
    const be_run *const run = report->run;
    be_arena arena = {0};
    const char *const gpus = be_gpu_words(&arena, &run->machine, NULL);
    const char *const predicted =
        be_run_is_predicted(run) ? be_what_if_text(&arena, run->plan.benchmarks) : NULL;
    fputs("{\"context\": ", out);
    put_json(out, json_pack("{s:s*, s:s*, s:I, s:s*, s:s*, s:s*}", "date", run->started,
                            "executable", run->command, "num_cpus",
                            (json_int_t)run->machine.threads, "cpu", run->machine.cpu, "gpu",
                            gpus[0] ? gpus : NULL, BE_PREDICTED_FOR, predicted));
    fputs(",\n\"benchmarks\": [", out);
    listing list = {.out = out, .separator = "\n"};
    for (const be_sweep *sweep = run->sweeps; sweep < run->sweeps + run->sweep_count; sweep++) {
        list.label = be_join(&arena, be_which_card(&arena, &run->machine, sweep->benchmark), "; ",
                             predicted ? be_what_if_words(&arena, sweep->benchmark) : "");
        list.label = be_with_warning(&arena, sweep->benchmark, list.label);
        for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
            for (size_t p = 0; p < sweep->point_count; p++)
                put_cell(&list, sweep, p, e);
    }
    fputs("\n]}\n", out);
    be_arena_free(&arena);
}
