/* A benchmark's cells, sorted into the curves that its chart.x and chart.series ask for. */
#ifndef BE_REPORT_TRACKS_H
#define BE_REPORT_TRACKS_H

#include "report/words.h"

/* What one set of charts shows. */
typedef struct be_slice {
    const be_findings *findings; /* of all the benchmark's sweeps */
    const char *problem;         /* the label of those shown, less `x` and `series` */
    const char *x;               /* a parameter or "threads"; NULL for the size */
    const char *series;          /* the same; NULL for the variant */
    uint64_t size;               /* unless it is on the x axis */
} be_slice;

typedef struct be_reading {
    const be_findings *findings;
    size_t point, entrant;
    const char *x; /* as the config's labels spell it; NULL if the entrant lacks that parameter */
    double time;   /* NaN if the cell is not ok */
} be_reading;

typedef struct be_track {
    const be_entrant *entrant; /* for its variant and timing */
    const char *series;        /* its value of that parameter, or NULL */
    const char *tuning;        /* its other settings */
    bool merged;               /* from several tunings, of which each reading is the fastest */
    be_reading *readings;      /* one for each x, in the config's order or by size */
    size_t reading_count;
    be_names xs; /* of the readings, unless they lie along the sizes */
} be_track;

typedef struct be_tracks {
    be_track *items;
    size_t count;
} be_tracks;

/* Those with a verified time. With `merge`, tunings that are neither x nor series do not get
 * tracks of their own. */
be_tracks be_tracks_of(be_arena *arena, const be_slice *slice, bool merge);

/* One sweep's, along its sizes, with each variant at its fastest tuning. */
be_tracks be_fastest_tracks(be_arena *arena, const be_findings *findings);

/* The last that has a time. */
const be_reading *be_last_reading(const be_track *track);

/* "cuda streams=4", and the same without the variant. */
const char *be_track_name(be_arena *arena, const be_slice *slice, const be_track *track);
const char *be_track_settings(be_arena *arena, const be_slice *slice, const be_track *track);

/* A label less the slice's x and series. */
const char *be_slice_residue(be_arena *arena, const be_slice *slice, const char *label);

#endif
