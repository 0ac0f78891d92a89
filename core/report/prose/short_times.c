/* One small table of the times behind the answer, with the speedups that it comes from. */
#include "report/prose/prose.h"

#include "report/digits.h"

#include <math.h>

enum { MOST_ROWS = 18, MOST_RIVAL_COLUMNS = 2 };

typedef struct sheet {
    be_arena *arena;
    be_table table;
    bool one_sweep;
    bool tie, disagreement, cold;
    const char *subject; /* the title of the one sweep, or "" */
    be_names rivals;     /* what the speedups are over, in words */
} sheet;

/* The cell in the last row, of a column that may be new. */
static be_table_cell *cell_under(sheet *on, const char *group, const char *heading)
{
    be_table *const table = &on->table;
    size_t c = 0;
    while (c < table->column_count && (strcmp(table->columns[c].group, group) != 0 ||
                                       strcmp(table->columns[c].heading, heading) != 0))
        c++;
    if (c == table->column_count)
        *BE_PUSH(on->arena, table->columns, table->column_count) =
            (be_table_column){group, heading, BE_NEW(on->arena, be_table_cell, MOST_ROWS)};
    return &table->columns[c].cells[table->row_count - 1];
}

static be_table_cell *put_time(sheet *on, const be_sweep *sweep, size_t point, size_t entrant,
                               const char *heading)
{
    const be_cell *const cell = &sweep->points[point].cells[entrant];
    be_table_cell *const shown =
        cell_under(on, be_timings[sweep->benchmark->entrants[entrant].timing].name, heading);
    if (be_cell_verified(cell))
        shown->fields[0] =
            be_strdup(on->arena, be_time_label(be_time_of(sweep, point, entrant)).text);
    else if (cell->seen)
        shown->fields[0] = be_status_names[cell->status];
    return shown;
}

/* Several sweeps share their columns, so those go by the back end and not by a variant's name. */
static const char *heading_of(const sheet *on, const be_sweep *sweep, const be_comparison *headline,
                              const be_side *side)
{
    const be_entrant *const first = &sweep->benchmark->entrants[side->entrants[0]];
    if (on->one_sweep && side->count == 1)
        return be_tuned_name(on->arena, first);
    if (!headline->is_open)
        return side->name;
    if (be_entrant_on_gpu(first))
        return "best GPU";
    if (strcmp(side->name, BE_BEST_CPU) == 0)
        return "best CPU";
    return be_backends[first->backend].threaded ? "best threaded" : "best serial";
}

static void put_headline(sheet *on, const be_sweep *sweep, size_t point,
                         const be_comparison *headline)
{
    const be_speedup *const speedup = &headline->speedups[point];
    const be_side *const rivals = &headline->rivals;
    if (on->one_sweep && rivals->count <= MOST_RIVAL_COLUMNS)
        for (size_t i = 0; i < rivals->count; i++)
            put_time(on, sweep, point, rivals->entrants[i],
                     be_tuned_name(on->arena, &sweep->benchmark->entrants[rivals->entrants[i]]));
    else
        put_time(on, sweep, point, speedup->rival, heading_of(on, sweep, headline, rivals));
    be_table_cell *const cell = put_time(on, sweep, point, speedup->contender,
                                         heading_of(on, sweep, headline, &headline->contenders));
    if (isnan(speedup->ratio.value))
        return;
    cell->fields[1] = be_strdup(on->arena, be_speedup_beside_times(sweep, point, speedup).text);
    on->tie |= be_ahead(speedup) == BE_NO_WINNER;
    on->disagreement |= be_disagrees(sweep, point, speedup);
    const bool by_back_end =
        headline->is_open && !on->one_sweep && strcmp(rivals->name, BE_BEST_CPU) != 0;
    be_names_add(on->arena, &on->rivals, be_side_words(by_back_end ? "best-serial" : rivals->name));
}

/* Of the config's sizes, every so many, ending with the last that has a speedup. */
static void put_sweep(sheet *on, const be_run *run, const be_findings *findings, size_t most_rows)
{
    const be_sweep *const sweep = findings->sweep;
    size_t *const points = BE_NEW(on->arena, size_t, sweep->point_count);
    size_t count = 0;
    for (size_t p = 0, asked = 0; p < sweep->point_count; p++) {
        if (sweep->points[p].refined)
            continue;
        points[asked++] = p;
        for (size_t h = 0; h < findings->headline_count; h++)
            count = isnan(findings->headlines[h].speedups[p].ratio.value) ? count : asked;
    }
    const size_t stride = (count + most_rows - 1) / most_rows;
    const char *const title = be_row_title(on->arena, run, sweep, NULL);
    for (size_t i = count > 0 ? (count - 1) % stride : 0; i < count; i += stride) {
        const be_point *const point = &sweep->points[points[i]];
        *BE_PUSH(on->arena, on->table.labels, on->table.row_count) =
            on->one_sweep ? be_size_label(on->arena, sweep, point)
                          : be_format(on->arena, "%s at %s", title, be_grouped(point->size).text);
        for (be_location data = 0; data <= BE_IN_GPU_MEMORY; data++)
            if (be_headline_from(findings, data))
                put_headline(on, sweep, points[i], be_headline_from(findings, data));
    }
    on->cold |= sweep->benchmark->cold;
    if (on->one_sweep) {
        on->table.corner = sweep->benchmark->size_name;
        on->subject = be_join(on->arena, be_sweep_title(on->arena, sweep), ", on machine ",
                              run->machine.tag ? run->machine.tag : "");
    }
}

bool be_has_short_times(const be_findings *findings)
{
    for (be_location data = 0; data <= BE_IN_GPU_MEMORY; data++)
        if (findings->sweep->point_count > 1 && be_headline_from(findings, data))
            return true;
    return false;
}

/* The sweeps that ask the same question, and so share a table. */
typedef struct sweep_list {
    struct member {
        const be_run *run;
        const be_findings *findings;
    } * members;
    size_t count;
} sweep_list;

static be_titled_table table_of(be_arena *arena, sweep_list sweeps, size_t rows_each)
{
    const bool one = sweeps.count == 1;
    sheet on = {
        .arena = arena, .table = {.corner = "", .numbered = one}, .one_sweep = one, .subject = ""};
    const size_t shown = BE_MIN(sweeps.count, (size_t)MOST_ROWS);
    for (size_t s = 0; s < shown; s++)
        put_sweep(&on, sweeps.members[s].run, sweeps.members[s].findings, rows_each);
    const be_benchmark *const first = sweeps.members->findings->sweep->benchmark;
    const char *title =
        be_format(arena, "%s%s, and its speedup over %s%s.", be_median_words(first),
                  be_runs_programs(first) ? ""
                  : !on.cold              ? ", with a warm cache"
                  : one                   ? ", with a cold cache"
                                          : ", with the cache as each section sets it",
                  be_names_list(arena, &on.rivals),
                  shown < sweeps.count
                      ? be_format(arena, ", for the first %zu of %zu sweeps", shown, sweeps.count)
                      : "");
    title = be_with_what_if(arena, first, title);
    title = be_join(arena, on.subject, ". ", title);
    title = be_join(arena, title, " ", on.tie ? be_tie_key : "");
    return (be_titled_table){be_join(arena, title, " ", on.disagreement ? be_disagreement_key : ""),
                             on.table};
}

void be_add_short_times(be_arena *arena, be_answer *answer, const be_machine_report *reports,
                        size_t count)
{
    be_names questions = {0};
    size_t most_kinds = 0;
    for (size_t r = 0; r < count; r++)
        most_kinds += reports[r].run->sweep_count;
    sweep_list *const kinds = BE_NEW(arena, sweep_list, most_kinds);
    size_t sweeps = 0;
    for (const be_machine_report *report = reports; report < reports + count; report++)
        for (size_t s = 0; s < report->run->sweep_count; s++) {
            const be_findings *const findings = &report->findings[s];
            if (!be_has_short_times(findings))
                continue;
            const size_t at = be_names_add(arena, &questions, be_headline_title(arena, findings));
            *BE_PUSH(arena, kinds[at].members, kinds[at].count) =
                (struct member){report->run, findings};
            sweeps++;
        }
    for (size_t k = 0; k < questions.count; k++)
        *BE_PUSH(arena, answer->times, answer->time_count) =
            table_of(arena, kinds[k], BE_MAX(MOST_ROWS / BE_MAX(sweeps, 1), 1));
}
