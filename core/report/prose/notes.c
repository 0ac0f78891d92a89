/* The notes of a run's cells, gathered so that each cause is said once. */
#include "report/prose/prose.h"

#include "base/numbers.h"

#include <ctype.h>

enum { MOST_SIZES_LISTED = 3 };

typedef struct place {
    const be_sweep *sweep;
    const be_point *point;
    const be_entrant *entrant;
} place;

typedef struct cause {
    be_status status; /* ok for a remark */
    const char *text; /* the first, where the cells' notes differ in their numbers */
    bool varies;
    uint64_t gist;
    place *places; /* by benchmark, then entrant */
    size_t place_count;
} cause;

/* The same for notes that differ only in their numbers and in the units after them. */
static uint64_t gist_of(const char *note)
{
    static const char *const units[] = {" ns", " us",  " ms",  " s",   " min",
                                        " B",  " KiB", " MiB", " GiB", " TiB"};
    uint64_t hash = BE_HASH_START;
    while (*note) {
        if (!isdigit((unsigned char)note[*note == '-'])) {
            hash = be_hash(hash, note++, 1);
            continue;
        }
        note += strspn(note, "0123456789.,e+-");
        for (size_t u = 0; u < BE_COUNT(units); u++) {
            const size_t length = strlen(units[u]);
            if (strncmp(note, units[u], length) == 0 && !isalpha((unsigned char)note[length]))
                note += length;
        }
    }
    return hash;
}

typedef struct causes {
    cause *items;
    size_t count;
} causes;

static void file_under_cause(be_arena *arena, causes *all, const be_cell *cell, place where)
{
    if (!cell->seen || (cell->status == BE_STATUS_OK && !cell->cause.text[0]))
        return;
    /* In a remark the numbers matter, so remarks that differ in them are not merged. */
    const uint64_t gist = cell->status == BE_STATUS_OK
                              ? be_hash_text(BE_HASH_START, cell->cause.text)
                              : gist_of(cell->cause.text);
    size_t at = 0;
    while (at < all->count &&
           (all->items[at].gist != gist || all->items[at].status != cell->status))
        at++;
    if (at == all->count)
        *BE_PUSH(arena, all->items, all->count) =
            (cause){.status = cell->status, .text = cell->cause.text, .gist = gist};
    cause *const found = &all->items[at];
    found->varies |= strcmp(found->text, cell->cause.text) != 0;
    *BE_PUSH(arena, found->places, found->place_count) = where;
}

static const char *sizes_words(be_arena *arena, const place *places, size_t count)
{
    double *const numbers = BE_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (double)places[i].point->size;
    be_sort_doubles(numbers, count);
    be_names sizes = {0};
    for (size_t i = 0; i < count; i++)
        be_names_add(arena, &sizes, be_grouped((uint64_t)numbers[i]).text);
    const be_sweep *const sweep = places->sweep;
    bool has_all = sizes.count > 1;
    for (size_t p = 0; p < sweep->point_count; p++)
        has_all &= be_names_find(&sizes, be_grouped(sweep->points[p].size).text) < sizes.count;
    const char *const name = sweep->benchmark->size_name;
    if (has_all)
        return "at every size";
    if (sizes.count <= MOST_SIZES_LISTED)
        return be_format(arena, "at %s %s", be_names_list(arena, &sizes), name);
    return be_format(arena, "at %zu sizes from %s to %s %s", sizes.count, sizes.items[0],
                     sizes.items[sizes.count - 1], name);
}

/* Where one variant's places lie. Timings, tunings and problems are named unless all are there. */
static const char *extent_words(be_arena *arena, const place *places, size_t count)
{
    const be_benchmark *const benchmark = places->sweep->benchmark;
    be_names timings = {0}, tunings = {0}, problems = {0}, all_timings = {0}, all_tunings = {0};
    for (const place *at = places; at < places + count; at++) {
        be_names_add(arena, &timings, be_timings[at->entrant->timing].name);
        be_names_add(arena, &tunings, at->entrant->tuning.label);
        be_names_add(arena, &problems, at->sweep->problem->values.label);
    }
    for (size_t e = 0; e < benchmark->entrant_count; e++) {
        const be_entrant *const entrant = &benchmark->entrants[e];
        if (strcmp(entrant->variant, places->entrant->variant) == 0) {
            be_names_add(arena, &all_timings, be_timings[entrant->timing].name);
            be_names_add(arena, &all_tunings, entrant->tuning.label);
        }
    }
    const char *text = sizes_words(arena, places, count);
    if (timings.count < all_timings.count)
        text = be_format(arena, "(%s) %s", be_names_list(arena, &timings), text);
    if (tunings.count < all_tunings.count)
        text = be_format(arena, "%s, with %s", text, be_names_list(arena, &tunings));
    if (problems.count < benchmark->problem_count)
        text = be_format(arena, "%s, for %s", text, be_names_list(arena, &problems));
    return text;
}

/* Describes the places that lie in the first one's benchmark, and returns how many they are.
 * Variants with the same extent share a line. */
static size_t describe_benchmark(be_arena *arena, be_names *lines, const place *places,
                                 size_t count)
{
    const be_benchmark *const benchmark = places->sweep->benchmark;
    be_names extents = {0};
    be_names *const variants = BE_NEW(arena, be_names, BE_MIN(count, benchmark->entrant_count));
    size_t end = 0;
    while (end < count && places[end].sweep->benchmark == benchmark) {
        const size_t first = end;
        const char *const variant = places[first].entrant->variant;
        while (end < count && places[end].sweep->benchmark == benchmark &&
               strcmp(places[end].entrant->variant, variant) == 0)
            end++;
        const char *const extent = extent_words(arena, places + first, end - first);
        be_names_add(arena, &variants[be_names_add(arena, &extents, extent)], variant);
    }
    for (size_t i = 0; i < extents.count; i++)
        be_names_add(arena, lines,
                     be_format(arena, "%s: %s %s", benchmark->name,
                               be_names_list(arena, &variants[i]), extents.items[i]));
    return end;
}

static be_statement statement_of(be_arena *arena, const cause *found)
{
    be_names places = {0};
    for (size_t done = 0; done < found->place_count;)
        done += describe_benchmark(arena, &places, found->places + done, found->place_count - done);
    const bool remark = found->status == BE_STATUS_OK;
    if (remark && places.count == 1)
        return (be_statement){.text = be_format(arena, "%s: %s", places.items[0], found->text)};
    const char *const separator = found->varies ? ", for example: " : ": ";
    const char *const status = remark ? "" : be_status_names[found->status];
    return (be_statement){.text = be_join(arena, status, separator, found->text), .places = places};
}

void be_add_notes(be_arena *arena, be_machine_report *report)
{
    const be_run *const run = report->run;
    causes all = {0};
    for (size_t first = 0; first < run->sweep_count;
         first += run->sweeps[first].benchmark->problem_count) {
        const be_benchmark *const benchmark = run->sweeps[first].benchmark;
        for (size_t e = 0; e < benchmark->entrant_count; e++)
            for (size_t s = 0; s < benchmark->problem_count; s++) {
                const be_sweep *const sweep = &run->sweeps[first + s];
                for (size_t p = 0; p < sweep->point_count; p++)
                    file_under_cause(arena, &all, &sweep->points[p].cells[e],
                                     (place){sweep, &sweep->points[p], &benchmark->entrants[e]});
            }
    }

    static const be_status order[] = {BE_STATUS_WRONG, BE_STATUS_ERROR, BE_STATUS_TIMEOUT,
                                      BE_STATUS_SKIPPED, BE_STATUS_OK};
    report->not_ok.title = "Failed or skipped";
    report->remarks.title = "Remarks";
    for (size_t rank = 0; rank < BE_COUNT(order); rank++)
        for (const cause *found = all.items; found < all.items + all.count; found++) {
            if (found->status != order[rank])
                continue;
            const bool remark = found->status == BE_STATUS_OK;
            be_text_block *const block = remark ? &report->remarks : &report->not_ok;
            *BE_PUSH(arena, block->statements, block->count) = statement_of(arena, found);
            report->failure_count += !remark && found->status != BE_STATUS_SKIPPED;
        }
}
