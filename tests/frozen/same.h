/* Today's output against a release's. It may have more fields and columns, but no fewer. */
#ifndef BE_TESTS_FROZEN_SAME_H
#define BE_TESTS_FROZEN_SAME_H

#include "support/harness.h"

#include <jansson.h>

#define RELEASE_1_0 BE_SOURCE_DIR "/tests/frozen/1.0"
#define RELEASE_1_1 BE_SOURCE_DIR "/tests/frozen/1.1"
#define BUILT_THEN BE_BINARY_DIR "/tests/frozen/then"
#define BUILT_NOW BE_BINARY_DIR "/tests/frozen/now"

/* The first line of a run's results.jsonl that holds `part`. The caller owns it. */
json_t *stored_line(const char *folder, const char *part);

/* `now`, or the plan of the run in `folder`, holds all that this JSON text does. */
void assert_same_json(const char *frozen_text, const json_t *now);
void assert_same_plan(const char *frozen_text, const char *folder);

/* Reports a stored run into a new folder. Each such run holds failures. */
outcome report_of(const char *stored);

/* The file `name` in `folder` has the same rows and cells as the one in `stored`, apart from notes
 * and doubts. The columns in `estimates`, with spaces between, may move a little as the statistics
 * improve. */
void assert_same_csv(const char *name, const char *stored, const char *folder,
                     const char *estimates);

#endif
