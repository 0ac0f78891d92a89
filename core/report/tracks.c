#include "report/tracks.h"

#include <math.h>

const char *be_slice_residue(be_arena *arena, const be_slice *slice, const char *label)
{
    return be_label_without(arena, be_label_without(arena, label, slice->x), slice->series);
}

/* Tracks in the making, with what tells each from the others. */
typedef struct gathering {
    be_track *items;
    size_t count;
    be_names keys;
} gathering;

static be_track *track_like(be_arena *arena, gathering *tracks, be_track wanted, bool merge)
{
    const size_t at = be_names_add(
        arena, &tracks->keys,
        be_format(arena, "%s %d %s\n%s", wanted.entrant->variant, wanted.entrant->timing,
                  wanted.series ? wanted.series : "", merge ? "" : wanted.tuning));
    if (at == tracks->count)
        *BE_PUSH(arena, tracks->items, tracks->count) = wanted;
    tracks->items[at].merged |= strcmp(tracks->items[at].tuning, wanted.tuning) != 0;
    return &tracks->items[at];
}

/* A reading at an x that the track has already replaces a slower one. Readings along the sizes
 * lie at their point's index. */
static void add_reading(be_arena *arena, be_track *track, be_reading reading, bool along_sizes)
{
    const size_t at =
        along_sizes ? reading.point : be_names_add(arena, &track->xs, reading.x ? reading.x : "");
    if (at >= track->reading_count)
        *BE_PUSH(arena, track->readings, track->reading_count) = reading;
    else if (isnan(track->readings[at].time) || reading.time < track->readings[at].time)
        track->readings[at] = reading;
}

static void add_entrant(be_arena *arena, gathering *tracks, const be_slice *slice,
                        const be_findings *findings, size_t e, bool merge)
{
    const be_sweep *const sweep = findings->sweep;
    const be_entrant *const entrant = &sweep->benchmark->entrants[e];
    const char *const label =
        be_join(arena, sweep->problem->values.label, " ", entrant->tuning.label);
    const be_track wanted = {.entrant = entrant,
                             .series = be_label_value(arena, label, slice->series),
                             .tuning = be_slice_residue(arena, slice, entrant->tuning.label)};
    be_track *const track = track_like(arena, tracks, wanted, merge);
    const char *const x = be_label_value(arena, label, slice->x);
    for (size_t p = 0; p < sweep->point_count; p++)
        if (!slice->x || sweep->points[p].size == slice->size)
            add_reading(arena, track,
                        (be_reading){findings, p, e, x, be_time_of(sweep, p, e).value}, !slice->x);
}

const be_reading *be_last_reading(const be_track *track)
{
    for (size_t r = track->reading_count; r-- > 0;)
        if (!isnan(track->readings[r].time))
            return &track->readings[r];
    return NULL;
}

static be_tracks those_with_times(gathering tracks)
{
    size_t kept = 0;
    for (size_t t = 0; t < tracks.count; t++)
        if (be_last_reading(&tracks.items[t]))
            tracks.items[kept++] = tracks.items[t];
    return (be_tracks){tracks.items, kept};
}

be_tracks be_tracks_of(be_arena *arena, const be_slice *slice, bool merge)
{
    const be_benchmark *const benchmark = slice->findings->sweep->benchmark;
    bool *const shown = BE_NEW(arena, bool, benchmark->problem_count);
    for (size_t s = 0; s < benchmark->problem_count; s++)
        shown[s] = strcmp(be_slice_residue(arena, slice, benchmark->problems[s].values.label),
                          slice->problem) == 0;

    gathering tracks = {0};
    for (size_t e = 0; e < benchmark->entrant_count; e++)
        for (size_t s = 0; s < benchmark->problem_count; s++)
            if (shown[s])
                add_entrant(arena, &tracks, slice, &slice->findings[s], e, merge);
    return those_with_times(tracks);
}

be_tracks be_fastest_tracks(be_arena *arena, const be_findings *findings)
{
    gathering tracks = {0};
    for (size_t e = 0; e < findings->sweep->benchmark->entrant_count; e++)
        add_entrant(arena, &tracks, &(be_slice){0}, findings, e, true);
    return those_with_times(tracks);
}

const char *be_track_settings(be_arena *arena, const be_slice *slice, const be_track *track)
{
    const char *const series =
        track->series ? be_format(arena, "%s=%s", slice->series, track->series) : "";
    return be_setting_words(
        arena, be_join(arena, series, " ", track->merged ? "at its best" : track->tuning));
}

const char *be_track_name(be_arena *arena, const be_slice *slice, const be_track *track)
{
    return be_join(arena, track->entrant->variant, " ", be_track_settings(arena, slice, track));
}
