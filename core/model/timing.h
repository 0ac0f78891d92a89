/* A timing says what the measured interval includes. Ask a timing's row what it includes, and
 * avoid testing for one by name: a new row should then work everywhere. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* After the CPU's, from the one that includes the least to the one that includes the most. The
 * order only decides how they are listed. */
typedef enum be_timing {
    BE_TIMING_HOST,
    BE_TIMING_KERNEL,
    BE_TIMING_GRAPH,
    BE_TIMING_RESIDENT,
    BE_TIMING_PINNED,
    BE_TIMING_STAGED,
    BE_TIMING_PAGEABLE,
    BE_TIMING_SELF_REPORTED,
    BE_TIMING_PROCESS,
    BE_TIMING_COUNT
} be_timing;

/* Where the data is when a call begins, and again when it ends. */
typedef enum be_location {
    BE_IN_ORDINARY_MEMORY,
    BE_IN_PINNED_MEMORY,
    BE_IN_GPU_MEMORY
} be_location;

typedef struct be_timing_info {
    const char *name;
    be_location data;
    bool on_gpu;
    bool by_events; /* read from the GPU's own clock, so launching and waiting are left out */
    bool copies;    /* includes the upload and the download */
    bool by_copier; /* those go through breakeven/copier.cuh, and so follow the `threads` key */
    bool replays;   /* the call is captured once as a CUDA graph, and the graph is launched */
    /* It times a program, whether that uses the CPU or a GPU. Its `on_gpu` is false, since the
     * harness does nothing on the GPU for it. */
    bool whole_program;
    bool self_reported;  /* the program's own clock is read from what it prints */
    bool for_own_copies; /* a variant that moves its own data has it too */
    bool by_default;     /* taken when a config names no timings */
    uint32_t format;     /* the first format of results.jsonl that knows it */
    const char *summary; /* a few words for a chart */
    const char *method;  /* completes "The kernel timing ..." */
    const char *copying; /* if it copies: completes "With ... the GPU wins" */
    size_t pen;          /* its own colour and dash, counted from 0 in plots/style.gp */
} be_timing_info;

/* Ends with a NULL name. */
extern const be_timing_info be_timings[BE_TIMING_COUNT + 1];

/* BE_TIMING_COUNT if there is none of that name. */
be_timing be_timing_named(const char *name);

/* The order of reports: the CPU's timing, then the GPU's from the one that includes the most. */
be_timing be_timing_shown_at(size_t rank);
