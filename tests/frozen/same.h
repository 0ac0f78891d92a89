/* Today's output against a release's. It may have more fields and columns, but no fewer. */
#ifndef BE_TESTS_FROZEN_SAME_H
#define BE_TESTS_FROZEN_SAME_H

#include "support/harness.h"

#include <jansson.h>

#define RELEASE BE_SOURCE_DIR "/tests/frozen/1.0"
#define STORED RELEASE "/run"
#define BUILT_THEN BE_BINARY_DIR "/tests/frozen/then"
#define BUILT_NOW BE_BINARY_DIR "/tests/frozen/now"

/* The first line of a run's results.jsonl that holds `part`. The caller owns it. */
json_t *stored_line(const char *folder, const char *part);

/* `now`, or the plan of the run in `folder`, holds all that this JSON text does. */
void assert_same_json(const char *frozen_text, const json_t *now);
void assert_same_plan(const char *frozen_text, const char *folder);

/* A file in `folder` has the stored run's rows, and its cells in each column but `note`. The
 * columns in `estimates`, with spaces between, may move a little as the statistics improve. */
void assert_same_csv(const char *name, const char *folder, const char *estimates);

#endif
