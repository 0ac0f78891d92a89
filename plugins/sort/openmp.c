/* The sort on a team of threads, in one parallel region. The team cuts the keys into buckets, and
 * threads then take those one at a time and sort them alone.
 *
 * Where there is a quicksort, the buckets come from a sample. Otherwise the team counts and
 * scatters by a digit, and does so again for a bucket so large that the others would wait for it.
 *
 * Even a few keys get the team: where threads begin to pay is for the harness to find.
 */
#include "cpu.h"
#include "radix/radix.h"

#include <omp.h>

/* The team splits a bucket that is above this fraction of one thread's fair part of the work,
 * unless it has too few keys to repay the barriers. */
enum { BUCKET_SHARE = 4, TEAM_MIN_KEYS = 1 << 15 };

/* A slice repays its own counts and partial batches from about this size. */
enum { SLICE_KEYS = 1 << 20 };

/* The sample sort wants slices that fit in L2, and so many buckets that their sizes even out. */
enum { CACHED_KEYS = 1 << 16, BUCKETS_EACH = 16 };

typedef struct member {
    const radix_job *job;
    size_t index;
    size_t threads;
    radix_workspace *workspace;
} member;

static radix_piece slice_of(radix_piece piece, size_t slice, size_t slices)
{
    const size_t first = piece.count * slice / slices;
    piece.count = piece.count * (slice + 1) / slices - first;
    piece.first += first;
    return piece;
}

static radix_piece share_of(const member *me, radix_piece piece)
{
    return slice_of(piece, me->index, me->threads);
}

/* How many parts to cut keys into: as many for each thread, and no more than bring them to size. */
static size_t parts_for(const member *me, size_t count, size_t part_keys, size_t most_each)
{
    const size_t each = count / (me->threads * part_keys) + 1;
    return me->threads * (each < most_each ? each : most_each);
}

static bool needs_team(const member *me, size_t count)
{
    return count >= TEAM_MIN_KEYS && count > me->job->whole.count / (me->threads * BUCKET_SHARE);
}

static radix_survey survey_together(const member *me, radix_piece piece)
{
    /* Shares overlap by a key, so that a descent between two is seen, and none is empty. */
    radix_piece share = share_of(me, piece);
    if (share.first + share.count < piece.first + piece.count)
        share.count++;
    me->workspace->survey = me->job->passes->survey(me->job, share);
#pragma omp barrier
    radix_survey all = me->job->workspaces[0].survey;
    for (size_t thread = 1; thread < me->threads; thread++) {
        const radix_survey found = me->job->workspaces[thread].survey;
        all.low = found.low < all.low ? found.low : all.low;
        all.high = found.high > all.high ? found.high : all.high;
        all.ascending &= found.ascending;
    }
    return all;
}

static size_t *counts_of(const member *me, size_t slice)
{
    return me->job->workspaces[slice % me->threads].counts[slice / me->threads];
}

static void add_counts(const member *me, size_t first_slice, size_t end_slice, size_t buckets,
                       size_t *sums)
{
    for (size_t slice = first_slice; slice < end_slice; slice++) {
        const size_t *counts = counts_of(me, slice);
        for (size_t bucket = 0; bucket < buckets; bucket++)
            sums[bucket] += counts[bucket];
    }
}

/* Bucket b ends up between bounds[b] and bounds[b + 1]. Within it the slices follow one another,
 * which keeps the sort stable. A large piece has several slices for each thread, so that a slow
 * core takes fewer. */
static void split_together(const member *me, radix_piece piece, radix_digit digit, size_t *bounds)
{
    const radix_job *job = me->job;
    const size_t slices = parts_for(me, piece.count, SLICE_KEYS, RADIX_SLICES);
#pragma omp for schedule(dynamic)
    for (size_t slice = 0; slice < slices; slice++)
        job->passes->count(job, slice_of(piece, slice, slices), digit, counts_of(me, slice));

    bounds[0] = piece.first;
    memset(bounds + 1, 0, digit.buckets * sizeof *bounds);
    add_counts(me, 0, slices, digit.buckets, bounds + 1);
    size_t cursors[RADIX_MAX_BUCKETS];
    for (size_t bucket = 0; bucket < digit.buckets; bucket++) {
        cursors[bucket] = bounds[bucket];
        bounds[bucket + 1] += bounds[bucket];
    }

    size_t passed = 0; /* the slices that the cursors have moved beyond */
#pragma omp for schedule(monotonic : dynamic)
    for (size_t slice = 0; slice < slices; slice++) {
        add_counts(me, passed, slice, digit.buckets, cursors);
        job->passes->scatter(job, slice_of(piece, slice, slices), digit, cursors, me->workspace);
        passed = slice + 1;
    }
}

/* Every thread calls this with the same piece, and takes the same path through it. */
static void sort_together(const member *me, radix_piece piece)
{
    const radix_survey found = survey_together(me, piece);
    if (found.ascending) {
        radix_bring_home(me->job, share_of(me, piece));
#pragma omp barrier /* all have read this survey before any writes the next */
        return;
    }
    piece.low = found.low;
    piece.high = found.high;

    const radix_digit digit = radix_split_digit(found, piece.count);
    size_t bounds[RADIX_MAX_BUCKETS + 1];
    split_together(me, piece, digit, bounds);

    for (size_t b = 0; b < digit.buckets; b++)
        if (needs_team(me, bounds[b + 1] - bounds[b]))
            sort_together(me, radix_bucket(piece, digit, b, bounds[b], bounds[b + 1]));
#pragma omp for schedule(dynamic) nowait
    for (size_t b = 0; b < digit.buckets; b++)
        if (!needs_team(me, bounds[b + 1] - bounds[b]))
            radix_sort_piece(me->job, radix_bucket(piece, digit, b, bounds[b], bounds[b + 1]),
                             me->workspace);
}

/* Where a bucket's keys lie in a slice that has been split. */
static radix_piece fragment_of(const member *me, size_t bucket, size_t slice)
{
    const size_t *ends = counts_of(me, slice);
    const size_t first = bucket ? ends[bucket - 1] : 0;
    return (radix_piece){.first = first, .count = ends[bucket] - first};
}

/* Slices are copied away and split there; buckets are gathered home and sorted there. So each is
 * worked on just after it has been brought into the cache. */
static void sample_sort_together(const member *me)
{
    const radix_job *job = me->job;
    const size_t width = job->passes->key_bytes;
    const size_t slices = parts_for(me, job->whole.count, CACHED_KEYS, RADIX_SLICES);
    const size_t wanted = parts_for(me, job->whole.count, RADIX_BUCKET_KEYS, BUCKETS_EACH);
    const size_t buckets = wanted < RADIX_MAX_BUCKETS ? wanted : RADIX_MAX_BUCKETS;
    uint64_t *tops = job->workspaces[0].tops;
    if (me->index == 0) /* the survey's barrier passes these on */
        job->quick->choose_tops(job->keys[RADIX_HOME], job->whole.count, buckets, tops,
                                me->workspace->keys);
    if (survey_together(me, job->whole).ascending)
        return;

#pragma omp for schedule(dynamic)
    for (size_t slice = 0; slice < slices; slice++) {
        const radix_piece piece = slice_of(job->whole, slice, slices);
        void *away = radix_keys_at(job, RADIX_AWAY, piece.first);
        memcpy(away, radix_keys_at(job, RADIX_HOME, piece.first), piece.count * width);
        job->quick->split(away, piece.count, buckets, tops, counts_of(me, slice));
    }
#pragma omp for schedule(dynamic) nowait
    for (size_t bucket = 0; bucket < buckets; bucket++) {
        size_t first = 0, count = 0;
        for (size_t slice = 0; slice < slices; slice++)
            first += fragment_of(me, bucket, slice).first;
        for (size_t slice = 0; slice < slices; slice++) {
            const radix_piece fragment = fragment_of(me, bucket, slice);
            const size_t away = slice_of(job->whole, slice, slices).first + fragment.first;
            memcpy(radix_keys_at(job, RADIX_HOME, first + count),
                   radix_keys_at(job, RADIX_AWAY, away), fragment.count * width);
            count += fragment.count;
        }
        job->quick->sort(radix_keys_at(job, RADIX_HOME, first), count,
                         bucket ? tops[bucket - 1] + 1 : 0, tops[bucket]);
    }
}

void sort_openmp_describe(be_call *call)
{
    radix_ask_for_scratch(call, call->threads);
}

void sort_openmp(be_call *call)
{
    if (call->threads == 1) {
        sort_serial(call);
        return;
    }
    const radix_job job = radix_job_of(call, call->threads);
#pragma omp parallel
    {
        const size_t index = (size_t)omp_get_thread_num();
        const member me = {&job, index, (size_t)omp_get_num_threads(), &job.workspaces[index]};
        if (radix_recodes(&job)) {
            radix_encode(&job, share_of(&me, job.whole));
#pragma omp barrier
        }
        if (job.quick)
            sample_sort_together(&me);
        else
            sort_together(&me, job.whole);
        if (radix_recodes(&job)) {
#pragma omp barrier
            radix_decode(&job, share_of(&me, job.whole));
        }
    }
}
