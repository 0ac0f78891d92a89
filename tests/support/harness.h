/* For tests that run the real program. The test program works in a temporary folder of its own,
 * and everything returned here lasts until it ends. */
#ifndef BE_TESTS_SUPPORT_HARNESS_H
#define BE_TESTS_SUPPORT_HARNESS_H

#include "base/arena.h"
#include "support/table.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include <cmocka.h>

typedef struct outcome {
    pid_t pid;
    int status; /* the exit status, or 128 plus the signal */
    const char *out, *err;
    const char *folder;
    table results, crossovers; /* empty if the file was not written */
} outcome;

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Any program, looked up in PATH. */
outcome run_program(const char *const *words);
outcome start_program(const char *const *words);
void finish_program(outcome *started);

/* harness WORD... */
#define HARNESS(...) run_program(WORDS(BE_HARNESS, __VA_ARGS__))

/* The same without gnuplot, which only takes time. */
#define NO_CHARTS(...) run_program(WORDS("env", "PATH=/nonexistent", BE_HARNESS, __VA_ARGS__))

/* harness CONFIG --out NEW_FOLDER --quiet --full OPTION..., without gnuplot. `options` may be NULL.
 */
outcome run_config_file(const char *path, const char *const *options);
outcome run_config(const char *text, const char *const *options);
outcome start_config_file(const char *path, const char *folder, const char *const *options);

/* The start of a config that visits each point once, and skips no variant for being slow. */
#define ONE_PASS "[global]\npasses = 1\nrefine = no\nmax_time = 1min\n"

/* For tests of results rather than of times: a short call is not repeated for the usual 4 ms, most
 * of which would go to inputs that it has already passed on. On a GPU the repeats stay, since they
 * are what brings a race between its threads to light. */
#ifdef BE_GPU_TEST
#define SHORT_PASSES ""
#else
#define SHORT_PASSES "passes.time = 500us\n"
#endif
#define ONE_QUICK_PASS ONE_PASS SHORT_PASSES

/* Exit status 0, and exactly `rows` results, all ok. Prints the program's output otherwise. */
void assert_all_ok(const outcome *run, size_t rows);
void assert_status(const outcome *run, int status);
void assert_contains(const char *text, const char *part);
void assert_lacks(const char *text, const char *part);

BE_PRINTF(1) const char *text_of(const char *format, ...);
const char *new_path(const char *suffix);
const char *write_file(const char *path, const char *text);
const char *read_file(const char *path);                   /* NULL if there is none */
const char *file_in(const outcome *run, const char *name); /* the same, in the run's folder */
size_t count_of(const char *text, const char *part);

/* The text with each run of blanks and line ends as one space, since paragraphs are wrapped. */
const char *unwrapped(const char *text);

/* For main: `if (!have_gpu()) return SKIPPED;`. Prints the reason. */
enum { SKIPPED = 77 };
bool have_gpu(void);

#endif
