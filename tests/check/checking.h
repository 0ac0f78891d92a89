#ifndef BE_TESTS_CHECKING_H
#define BE_TESTS_CHECKING_H

#include "support/harness.h"

#define BUILT(path) (BE_BINARY_DIR "/" path ".so")
#define CHECK(...) HARNESS("check", __VA_ARGS__)

/* The variant's result in the table: "ok", "wrong", "not checked"... */
const char *result_of(const outcome *run, const char *variant);

/* The lines of a culprit's failure, from its place to the command that repeats it. */
const char *failure_of(const outcome *run, const char *culprit);

/* Runs that command. */
outcome repeat(const char *failure);

/* Each row is a variant, its result, and words from its failure or NULL. */
void assert_results(const outcome *run, const char *const (*rows)[3], size_t count);

/* Every bundled plugin, peer and example passes. `option` may be NULL. */
void assert_bundle_passes(const char *option);

#endif
