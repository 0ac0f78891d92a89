/* Labels such as "keys=u32 order=few", read and changed a setting at a time. */
#ifndef BE_REPORT_LABELS_H
#define BE_REPORT_LABELS_H

#include "base/arena.h"

/* In these three, a NULL name is one that no label has. */

/* NULL if the label has no such setting. */
const char *be_label_value(be_arena *arena, const char *label, const char *name);

/* Both leave a label that has no such setting as it is. */
const char *be_label_without(be_arena *arena, const char *label, const char *name);
const char *be_label_with(be_arena *arena, const char *label, const char *name, const char *value);

/* With its long round numbers as a config would spell them: chunk=4Mi. */
const char *be_setting_words(be_arena *arena, const char *label);

#endif
