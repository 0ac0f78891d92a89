/* What a run is to measure: a config with every default and list resolved. */
#pragma once

#include "base/grammar.h"
#include "model/backend.h"
#include "model/program.h"
#include "model/timing.h"
#include "model/values.h"

/* One combination of the parameters that belong to the problem. */
typedef struct be_problem {
    be_values values;
    const char **unsupported; /* per entrant: why its extension cannot run this, or NULL */
} be_problem;

/* One curve: a variant with one tuning, under one timing. */
typedef struct be_entrant {
    const char *variant;
    size_t plugin; /* index into be_benchmark.plugins */
    be_backend backend;
    be_timing timing;
    be_values tuning;        /* its BE_PER_VARIANT parameters, and BE_THREADS if that is swept */
    uint32_t threads;        /* 0 for the machine's default: see be_threads_of */
    const char *unavailable; /* why the build cannot run it, or NULL */
    bool tensor_cores;       /* it says that it uses them */
    bool hides; /* it is an extension's, and the workload has one of its name too; not stored */
    const char *old_of; /* for the old build's copy of a variant, that variant's name; else NULL */
    const char *device_name; /* the name of its GPU, if it gives one itself; or NULL */
    be_program program;      /* if it is a whole program */
} be_entrant;

typedef struct be_plugin_file {
    const char *name, *path, *hash;
    const char *compiler, *flags, *libraries;
    bool optimised, openmp;
    const char **helpers; /* the user's modules that a Python file imports; `hash` covers them */
    size_t helper_count;
} be_plugin_file;

typedef struct be_size {
    uint64_t size; /* with a file, 0 until the plugin has been asked */
    be_value file; /* the BE_SETS_SIZE parameter; its name is NULL if there is none */
} be_size;

typedef enum be_chart_format {
    BE_CHART_PNG = 1,
    BE_CHART_SVG = 2,
    BE_CHART_PDF = 4
} be_chart_format;

enum { BE_SMALLEST_CHART = 2 * 72, BE_LARGEST_CHART = 30 * 72 };

/* Whether a part of a chart is drawn. */
typedef enum be_showing { BE_SHOWN_IF_ROOM, BE_SHOWN, BE_HIDDEN } be_showing;

/* The chart.* keys. NULL and 0 stand for the default. */
typedef struct be_chart_options {
    uint32_t formats;
    const char *x;           /* "size", "threads" or a parameter */
    const char *series;      /* "variant", "threads" or a parameter */
    const char *relative_to; /* a variant, or "name=value": what speedups are set against */
    const char *font;
    double width, height; /* in points, 72 to the inch */
    be_showing title, legend, footer;
    uint32_t timings; /* a bit for each of the GPU's that is charted; 0 for all */
    bool all;         /* every chart is drawn, however many there are */
} be_chart_options;

/* The link.* keys, which turn a report into a prediction. 0 stands for "as measured". */
typedef struct be_what_if {
    double speed;   /* bytes a second each way, from pinned memory */
    uint32_t calls; /* those that share one upload and one download */
} be_what_if;

/* A variant under one timing, with all its tunings. */
typedef struct be_timed_variant {
    const char *variant;
    be_timing timing;
} be_timed_variant;

/* A line of the `expect` key. */
typedef struct be_expectation {
    be_timed_variant winner, loser;
    uint64_t from; /* the least size that it covers */
} be_expectation;

typedef struct be_benchmark {
    const char *name, *title;
    /* The config's section, if be_part_equal_sizes split this off it. Not stored. */
    const char *parted_from;
    const char *size_name;     /* "keys" */
    const char *allowed_sizes; /* as the plugin declares them, or NULL for any */
    be_rate rate;
    bool cold, refine;
    be_plugin_file *plugins; /* the workload, then the extensions in use; or the programs' files */
    size_t plugin_count;
    be_size *sizes; /* in the config's order, none twice */
    size_t size_count;
    be_problem *problems;
    size_t problem_count;
    be_entrant *entrants; /* by variant in the config's order, then tuning, then timing */
    size_t entrant_count;
    be_values defaults;   /* of the parameters that the config sets, where they have one */
    const char *baseline; /* a variant, or BE_BEST_CPU */
    const char *headline_variant, *headline_against; /* NULL: best GPU against best CPU */
    uint32_t passes, device;
    uint64_t seed;
    double max_time, timeout; /* seconds: for one cell over all passes; for one call */
    double pause;             /* seconds between passes */
    double pass_time;         /* seconds for one cell in one pass; 0 for the default */
    double tolerance;         /* 0 for the plugin's */
    double element_tolerance; /* likewise */
    be_programs programs;
    be_output_options output;
    be_chart_options chart;
    be_what_if link;
    be_expectation *expectations;
    size_t expectation_count;
} be_benchmark;

typedef struct be_plan {
    const char *config; /* its path, as the user gave it */
    be_benchmark *benchmarks;
    size_t benchmark_count;

    /* These come from the command line, and are not stored. */
    bool sizes_overridden;
    const char **shown; /* the only variants that a report is to show; none for all */
    size_t shown_count;
} be_plan;

/* Each is indexed by its enum, and ends with NULL. */
extern const char *const be_param_kind_names[];
extern const char *const be_rate_names[];
extern const char *const be_chart_format_names[]; /* by the position of the format's bit */

#define BE_ABSENT SIZE_MAX

/* Stands for whichever CPU variant is the fastest at each size. */
#define BE_BEST_CPU "best-cpu"

static inline bool be_entrant_on_gpu(const be_entrant *entrant)
{
    return be_backends[entrant->backend].on_gpu;
}

/* A whole program opens its GPU for itself. */
static inline bool be_needs_cuda(const be_entrant *entrant)
{
    return be_backends[entrant->backend].is_cuda && be_timings[entrant->timing].on_gpu;
}

static inline bool be_runs_programs(const be_benchmark *benchmark)
{
    return benchmark->programs.folder != NULL;
}

/* What its plugin calls the variant. */
static inline const char *be_declared_variant(const be_entrant *entrant)
{
    return entrant->old_of ? entrant->old_of : entrant->variant;
}

static inline bool be_same_variant_and_timing(const be_entrant *a, const be_entrant *b)
{
    return a->timing == b->timing && strcmp(a->variant, b->variant) == 0;
}

static inline bool be_is_charted(const be_benchmark *benchmark, be_timing timing)
{
    const uint32_t chosen = benchmark->chart.timings;
    return chosen == 0 || !be_timings[timing].on_gpu || (chosen >> timing & 1);
}

static inline bool be_is_predicted(const be_benchmark *benchmark)
{
    return benchmark->link.speed > 0 || benchmark->link.calls > 1;
}

bool be_has_two_builds(const be_benchmark *benchmark);
bool be_has_plugins(const be_plan *plan); /* false if every section runs whole programs */
bool be_uses_cuda(const be_benchmark *benchmark);
bool be_has_variant(const be_benchmark *benchmark, const char *variant); /* false for NULL */

/* The problems' values, then the entrants' tunings; NULL after the last. */
const be_values *be_values_at(const be_benchmark *benchmark, size_t index);

/* Whether two entrants of one benchmark differ at most in their timing. A timing may use threads
 * for its copies, so `cuda threads=4 (staged)` is the same code as `cuda (kernel)`. */
bool be_same_code(const be_entrant *a, const be_entrant *b);

/* The entrant with the same variant and tuning under another timing, or BE_ABSENT. */
size_t be_entrant_under(const be_benchmark *benchmark, size_t entrant, be_timing timing);

/* From a plugin's `allowed_sizes`, which may be NULL. There are none if the text is not a list of
 * sizes. */
be_ranges be_allowed_sizes(be_arena *arena, const char *text);

/* The file that sets this size, or NULL. */
const be_value *be_file_of_size(const be_benchmark *benchmark, uint64_t size);
