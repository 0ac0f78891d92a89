/* A config, checked against the catalogue and with every default and list resolved. */
#ifndef BE_PLAN_PLAN_H
#define BE_PLAN_PLAN_H

#include "base/terms.h"
#include "config/text.h"

#include <jansson.h>

typedef struct be_catalogue be_catalogue;

/* A parameter's value in its one spelling: plain digits, a choice's name or an absolute path. */
typedef struct be_value {
    const char *name;
    const char *text;
    const char *hash; /* of a path's contents, else NULL */
} be_value;

typedef struct be_values {
    const char *label; /* those that the config sets: "keys=u32 order=few"; "" for none */
    be_value *items;   /* all of them, defaults too */
    size_t count;
} be_values;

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
    be_values tuning; /* its BE_PER_VARIANT parameters; the label has `threads` too, if swept */
    uint32_t threads; /* 0 for the machine's default */
    const char *unavailable; /* why the build cannot run it, or NULL */
} be_entrant;

typedef struct be_plugin_file {
    const char *name, *path, *hash;
    const char *compiler, *flags, *libraries;
    bool optimised, openmp;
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

/* The chart.* keys. NULL and 0 stand for the default. */
typedef struct be_chart_options {
    uint32_t formats;
    const char *x;           /* "size", "threads" or a parameter */
    const char *series;      /* "variant", "threads" or a parameter */
    const char *relative_to; /* a variant, or "name=value": what speedups are set against */
    const char *font;
    double width, height; /* in points, 72 to the inch */
} be_chart_options;

/* A variant under one timing, with all its tunings. */
typedef struct be_party {
    const char *variant;
    be_timing timing;
} be_party;

/* A line of the `expect` key. */
typedef struct be_expectation {
    be_party winner, loser;
    uint64_t from; /* the least size that it covers */
} be_expectation;

typedef struct be_benchmark {
    const char *name, *title;
    const char *size_name; /* "keys" */
    be_rate rate;
    be_plugin_file *plugins; /* the workload, then the extensions in use */
    size_t plugin_count;
    be_size *sizes; /* in the config's order, none twice */
    size_t size_count;
    be_problem *problems;
    size_t problem_count;
    be_entrant *entrants; /* by variant in the config's order, then tuning, then timing */
    size_t entrant_count;
    const char *baseline;                            /* a variant */
    const char *headline_variant, *headline_against; /* NULL: best GPU against best CPU */
    uint32_t passes, device;
    uint64_t seed;
    double max_time, timeout; /* seconds: for one cell over all passes; for one call */
    double pause;             /* seconds between passes */
    double tolerance;         /* 0 for the plugin's */
    bool cold, refine;
    be_chart_options chart;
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

/* What the command line adds to a config. */
typedef struct be_overrides {
    be_words sets; /* "KEY=VALUE" */
    be_words only; /* section names */
} be_overrides;

/* Errors begin with the file and line, or the --set, that caused them. */
bool be_plan_make(be_arena *arena, const char *config, const be_overrides *overrides,
                  be_catalogue *catalogue, be_plan *plan, be_error *error);

/* For `harness report --set`: changes only what needs no new measurements. */
bool be_plan_restyle(be_arena *arena, be_plan *plan, const be_overrides *overrides,
                     be_error *error);

/* The form in results.jsonl. Reading trusts nothing in it. */
json_t *be_plan_to_json(const be_plan *plan);
bool be_plan_from_json(be_arena *arena, const json_t *json, be_plan *plan, be_error *error);

#endif
