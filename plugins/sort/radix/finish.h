/* Sorts a piece that fits in cache, for the `radix_key` that the including file defines.
 *
 * One counting pass into the workspace, with so many buckets that most hold a few keys, leaves the
 * piece nearly sorted. Insertion does the rest on the way home. A bucket too crowded for that goes
 * home unsorted, and gets the same treatment over its own narrower range.
 */
#include "split.h"

typedef struct finisher {
    rows home;
    rows staged;
    radix_workspace *workspace;
    size_t unsorted; /* how many runs wait in the workspace */
} finisher;

SPECIALISED void copy_rows(rows from, rows to, size_t first, size_t length, bool pairs)
{
    memcpy(to.keys + first, from.keys + first, length * sizeof(radix_key));
    if (pairs)
        memcpy(to.values + first, from.values + first, length * sizeof(uint32_t));
}

/* Insertion sort; `from` may be `to`. The largest row so far is held back and exchanged without a
 * branch, since in nearly sorted keys most rows that move go back by one place only. */
SPECIALISED void insert_rows(rows from, rows to, size_t first, size_t end, bool pairs)
{
    if (first == end)
        return;
    radix_key held_key = from.keys[first];
    uint32_t held_value = pairs ? from.values[first] : 0;
    for (size_t i = first + 1; i < end; i++) {
        radix_key key = from.keys[i];
        uint32_t value = pairs ? from.values[i] : 0;
        const radix_key exchange = -(radix_key)(held_key <= key);
        const radix_key key_change = (key ^ held_key) & exchange;
        const uint32_t value_change = (value ^ held_value) & (uint32_t)exchange;
        key ^= key_change;
        held_key ^= key_change;
        value ^= value_change;
        held_value ^= value_change;

        size_t place = i - 1;
        for (; place > first && to.keys[place - 1] > key; place--) {
            to.keys[place] = to.keys[place - 1];
            if (pairs)
                to.values[place] = to.values[place - 1];
        }
        to.keys[place] = key;
        if (pairs)
            to.values[place] = value;
    }
    to.keys[end - 1] = held_key;
    if (pairs)
        to.values[end - 1] = held_value;
}

/* Turns counts into cursors, and notes the crowded buckets. `origin` is the piece's place at home.
 */
static void lay_out_buckets(finisher *work, size_t buckets, uint32_t origin)
{
    uint32_t *cursors = work->workspace->cursors;
    uint32_t start = 0;
    for (size_t bucket = 0; bucket < buckets; bucket++) {
        const uint32_t length = cursors[bucket];
        if (length > RADIX_WINDOW)
            work->workspace->unsorted[work->unsorted++] = (radix_run){origin + start, length};
        cursors[bucket] = start;
        start += length;
    }
}

SPECIALISED void stage(finisher *work, rows from, size_t length, radix_digit digit, uint32_t origin,
                       bool pairs)
{
    const rows staged = work->staged;
    uint32_t *cursors = work->workspace->cursors;
    memset(cursors, 0, digit.buckets * sizeof *cursors);
#pragma GCC unroll 4
    for (size_t i = 0; i < length; i++)
        cursors[bucket_of(from.keys[i], digit)]++;
    lay_out_buckets(work, digit.buckets, origin);
#pragma GCC unroll 4
    for (size_t i = 0; i < length; i++) {
        const radix_key key = from.keys[i];
        const uint32_t place = cursors[bucket_of(key, digit)]++;
        staged.keys[place] = key;
        if (pairs)
            staged.values[place] = from.values[i];
    }
}

SPECIALISED void finish_rows(const radix_job *job, radix_piece piece, finisher *work, bool pairs)
{
    const rows from = rows_at(job, piece.side, piece.first);
    const rows to = rows_at(job, RADIX_HOME, piece.first);
    if (piece.count <= RADIX_WINDOW) {
        insert_rows(from, to, 0, piece.count, pairs);
        return;
    }
    const radix_survey found = survey(job, piece);
    if (found.ascending) {
        radix_bring_home(job, piece);
        return;
    }

    const uint32_t origin = (uint32_t)(to.keys - work->home.keys);
    const size_t older_runs = work->unsorted;
    stage(work, from, piece.count, radix_digit_for(found, piece.count + RADIX_WINDOW), origin,
          pairs);

    size_t done = 0;
    for (size_t run = older_runs; run < work->unsorted; run++) {
        const radix_run crowded = work->workspace->unsorted[run];
        const size_t first = crowded.first - origin;
        insert_rows(work->staged, to, done, first, pairs);
        copy_rows(work->staged, to, first, crowded.count, pairs);
        done = first + crowded.count;
    }
    insert_rows(work->staged, to, done, piece.count, pairs);
}

static void finish(const radix_job *job, radix_piece piece, radix_workspace *workspace)
{
    const size_t origin = piece.first;
    finisher work = {
        .home = rows_at(job, RADIX_HOME, origin),
        .staged = {(radix_key *)workspace->keys, workspace->values},
        .workspace = workspace,
    };
    for (;;) {
        if (work.home.values)
            finish_rows(job, piece, &work, true);
        else
            finish_rows(job, piece, &work, false);
        if (work.unsorted == 0)
            return;
        const radix_run run = workspace->unsorted[--work.unsorted];
        piece = (radix_piece){origin + run.first, run.count, RADIX_HOME, 0, UINT64_MAX};
    }
}
