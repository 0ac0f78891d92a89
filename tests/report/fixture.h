/* Runs built in memory from a formula, and what a report makes of them. */
#ifndef BE_TESTS_REPORT_FIXTURE_H
#define BE_TESTS_REPORT_FIXTURE_H

#include "store/run.h"

#include <setjmp.h>
#include <stdint.h>

#include <cmocka.h>

typedef struct fixture {
    be_arena arena;
    be_run run;
    be_benchmark benchmark;
    const char *folder; /* a new, empty one */
    bool brief;         /* report as without --full */
    const char *printed, *complaints;
} fixture;

/* One cell, as a model sees it. */
typedef struct situation {
    const be_entrant *entrant;
    const char *labels; /* the problem's, then the tuning's */
    double size;
} situation;

/* Returns the seconds that a call takes, and may change the record. */
typedef double model(const situation *at, be_record *record);

/* For cmocka. The benchmark is "sort", over keys, with 12 passes and as yet no sizes or variants.
 */
int fixture_open(void **state);
int fixture_close(void **state);
#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_open, fixture_close)

void add_sizes(fixture *f, uint64_t first, uint64_t last, uint64_t factor);
void add_problem(fixture *f, const char *label);
void add_entrant(fixture *f, const char *variant, be_timing timing, const char *tuning);
void add_gpu_variant(fixture *f, const char *variant); /* under each default timing */
void add_usual_field(fixture *f); /* serial, openmp and cuda, at 1,000 to 1,024,000 keys */

/* Fills every cell. But for serial code, the passes spread evenly over ±1% of the model. */
void measure(fixture *f, model *cost);

/* serial: 10 ns a key; openmp: 20 us + 5 ns; any GPU variant: 90 us + 1 ns from pageable memory,
 * and a third as much with each timing below. So `pageable` overtakes serial at 10,000 keys. */
model usual_costs;

/* The number after "name=" in the labels, or `otherwise`. */
double setting(const situation *at, const char *name, double otherwise);

/* These report into the folder, keeping stdout in `printed` and stderr in `complaints`. The first
 * has the folder for its PATH, so it finds no gnuplot unless the test has put one there. The
 * second skips the test if gnuplot is not installed. */
void report(fixture *f);
void report_and_draw(fixture *f);

/* Paths are relative to the folder. */
const char *path_in(fixture *f, const char *path);
const char *read_file(fixture *f, const char *path); /* NULL if there is none */
void write_file(fixture *f, const char *path, const char *text);
const char *listing(fixture *f, const char *pattern); /* sorted base names, with spaces between */

size_t occurrences(const char *text, const char *part);
void assert_contains(const char *text, const char *part);
void assert_lacks(const char *text, const char *part);

#endif
