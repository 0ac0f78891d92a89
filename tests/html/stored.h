/* Stored runs for the tests of `harness report`. */
#ifndef BE_TESTS_HTML_STORED_H
#define BE_TESTS_HTML_STORED_H

#include "support/harness.h"

#define RECORDED (BE_SOURCE_DIR "/tests/recorded/h100-sort-1.0")

/* harness report WORD... --out NEW_FOLDER; the first has no gnuplot to draw with. */
outcome report(const char *const *words);
outcome report_and_draw(const char *const *words);

/* A new folder with the run in `folder`, after a sed script. */
const char *edited(const char *folder, const char *script);

bool have_program(const char *name);

#endif
