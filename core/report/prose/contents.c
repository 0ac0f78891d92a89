#include "report/prose/prose.h"

#include "model/keys.h"
#include "report/threads.h"

static bool has_one_size(const be_sweep *sweeps)
{
    for (size_t s = 0; s < sweeps->benchmark->problem_count; s++)
        if (sweeps[s].point_count != 1)
            return false;
    return true;
}

/* Made by `harness profile`, which measures nothing and so has nothing to finish. */
static bool is_only_profiles(const be_run *run)
{
    for (const be_sweep *sweep = run->sweeps; sweep < run->sweeps + run->sweep_count; sweep++)
        for (size_t p = 0; p < sweep->point_count; p++)
            for (size_t e = 0; e < sweep->benchmark->entrant_count; e++)
                if (sweep->points[p].cells[e].seen)
                    return false;
    return run->profile_count > 0;
}

static bool was_cut_off(const be_run *run)
{
    return !run->finished && !is_only_profiles(run);
}

static void say(be_arena *arena, be_text_block *block, const char *lead, const char *text)
{
    if (text)
        *BE_PUSH(arena, block->statements, block->count) =
            (be_statement){.lead = lead, .text = text};
}

static be_text_block block_of(be_arena *arena, const char *title, be_names lines)
{
    be_text_block block = {.title = title};
    for (size_t i = 0; i < lines.count; i++)
        say(arena, &block, NULL, lines.items[i]);
    return block;
}

static be_text_block verdict_block(be_arena *arena, const be_run *run, const be_sweep_group *group)
{
    const be_findings *findings = group->findings;
    while (findings < group->findings + group->count && findings->headline_count == 0)
        findings++;
    if (findings == group->findings + group->count)
        return (be_text_block){0};
    be_text_block block = {.title = be_headline_title(arena, findings)};
    if (group->count > 1)
        return block;
    for (size_t h = 0; h < findings->headline_count; h++) {
        const be_comparison *const headline = &findings->headlines[h];
        if (headline->crossover_count > 0)
            say(arena, &block, be_timings[headline->timing].name,
                be_verdict_sentence(arena, findings->sweep, headline));
    }
    say(arena, &block, NULL, be_verdict_reasons(arena, run, findings));
    say(arena, &block, NULL, be_repay_sentence(arena, findings));
    return block;
}

static be_text_block threads_block(be_arena *arena, const be_sweep *sweep)
{
    size_t count = 0;
    const be_thread_findings *const all = be_analyse_by_threads(arena, sweep, &count);
    be_text_block block = {0};
    for (size_t t = 0; t < count; t++) {
        const be_findings *const findings = &all[t].findings;
        if (findings->headlines->crossover_count == 0 || all[t].repeats_baseline)
            continue;
        block.title =
            be_format(arena, "%s (%s), for each thread count", be_headline_title(arena, findings),
                      be_timings[findings->headlines->timing].name);
        say(arena, &block, be_value_words(arena, all[t].threads),
            be_verdict_sentence(arena, findings->sweep, findings->headlines));
    }
    return block;
}

static be_text_block baseline_block(be_arena *arena, const be_findings *findings)
{
    const be_sweep *const sweep = findings->sweep;
    const char *const baseline = be_baseline_words(arena, findings, 1);
    if (!baseline || sweep->point_count == 1)
        return (be_text_block){0};
    be_text_block block = {.title = be_format(arena, "Against the baseline, %s", baseline)};
    const be_side shown = be_shown_entrants(arena, findings, 1);
    for (const size_t *e = shown.entrants; e < shown.entrants + shown.count; e++)
        if (findings->against_baseline[*e].crossover_count > 0)
            say(arena, &block, NULL,
                be_format(arena, "%s %s.", be_timed_name(arena, &sweep->benchmark->entrants[*e]),
                          be_verdict_phrase(arena, sweep, &findings->against_baseline[*e])));
    return block;
}

/* Without `all`, it leaves out what the answer shows as a doubt or as a verdict of `expect`. */
static be_text_block warnings_of(be_arena *arena, const be_run *run, const be_findings *findings,
                                 bool all)
{
    be_names warnings = {0};
    if (was_cut_off(run))
        be_names_add(arena, &warnings,
                     "the run was cut off and did not finish: these are its results so far");
    for (size_t w = 0; w < run->warnings.count; w++)
        if (all || !be_is_a_judgement(arena, run, run->warnings.items[w]))
            be_names_add(arena, &warnings, run->warnings.items[w]);
    for (size_t s = 0; s < run->sweep_count; s++) {
        for (size_t w = 0; all && w < findings[s].warning_count; w++)
            be_names_add(arena, &warnings,
                         be_format(arena, "%s: %s", be_sweep_name(arena, &run->sweeps[s]),
                                   findings[s].warnings[w].text));
        be_warn_of_impossible(arena, run, &run->sweeps[s], &warnings);
    }
    return block_of(arena, "Warnings", warnings);
}

static const char *origin_words(be_arena *arena, const be_run *run, const be_benchmark *benchmark)
{
    const char *const lead = be_run_is_predicted(run)
                                 ? be_format(arena, "%s, from times measured",
                                             be_what_if_words(arena, run->plan.benchmarks))
                                 : "Measured";
    return be_format(arena, "%s on %s%s%s", lead, be_machine_words(arena, &run->machine, benchmark),
                     run->sources ? be_format(arena, " (from %s)", run->sources) : "",
                     was_cut_off(run) ? ", in a run that was cut off" : "");
}

/* The group that begins with these findings. */
static be_sweep_group group_from(be_arena *arena, const be_run *run, const be_findings *findings,
                                 const be_sweep_costs *costs)
{
    const be_sweep *const sweep = findings->sweep;
    const be_benchmark *const benchmark = sweep->benchmark;
    const size_t count =
        sweep->problem_index == 0 && has_one_size(sweep) ? benchmark->problem_count : 1;
    const char *title = count > 1 ? be_with_warning(arena, benchmark, benchmark->title)
                                  : be_sweep_title(arena, sweep);
    if (sweep->point_count == 1)
        title =
            be_join(arena, title, ", at ", be_size_words(arena, benchmark, sweep->points->size));
    title = be_join(arena, title, ", on ", be_which_card(arena, &run->machine, benchmark));
    if (run->machine.tag)
        title = be_format(arena, "%s, on machine %s", title, run->machine.tag);
    title = be_marked(arena, benchmark, title);

    be_sweep_group group = {findings, count, title, .origin = origin_words(arena, run, benchmark)};
    be_add_tables(arena, &group);
    group.times_title = be_with_what_if(arena, benchmark, group.times_title);
    group.verdict = verdict_block(arena, run, &group);
    if (group.verdict.title)
        group.verdict.title = be_marked(arena, benchmark, group.verdict.title);
    if (count == 1 && group.verdict.count > 0)
        say(arena, &group.verdict, NULL, be_payback_sentence(arena, findings, costs));
    if (count == 1)
        group.model_test = block_of(
            arena, "How well the resident time and the copy curves predict the timings with copies",
            be_model_test_lines(arena, run, findings));
    group.by_threads = threads_block(arena, sweep);
    group.against_baseline = baseline_block(arena, findings);
    group.placements = block_of(
        arena,
        "The nearest ceiling of each variant, from the bytes and flops that the plugin declares",
        be_placement_lines(arena, run, findings, count));
    return group;
}

be_machine_report be_report_contents(be_arena *arena, const be_run *run)
{
    be_findings *const findings = BE_NEW(arena, be_findings, run->sweep_count);
    for (size_t s = 0; s < run->sweep_count; s++)
        findings[s] = be_analyse(arena, &run->sweeps[s]);
    be_machine_report report = {.run = run,
                                .findings = findings,
                                .costs = be_costs_of(arena, run),
                                .origin = origin_words(arena, run, NULL),
                                .method = be_method_words(arena, run),
                                .warnings = warnings_of(arena, run, findings, true),
                                .cautions = warnings_of(arena, run, findings, false)};
    for (size_t s = 0; s < run->sweep_count && !is_only_profiles(run);) {
        const be_sweep_group group = group_from(arena, run, &findings[s], &report.costs[s]);
        *BE_PUSH(arena, report.groups, report.group_count) = group;
        s += group.count;
    }
    be_add_notes(arena, &report);
    const char *const payback = be_payback_summary(arena, &report);
    if (payback)
        be_names_add(arena, &report.afterword, payback);
    if (be_run_is_predicted(run)) {
        const char *const basis = be_prediction_basis(arena, run);
        be_names_add(arena, &report.afterword, basis);
        report.method = be_format(arena, "%s %s", report.method, basis);
    }
    return report;
}
