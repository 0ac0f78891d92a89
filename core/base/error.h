#pragma once

#include <stdbool.h>

#define BE_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Why a function returned false: one sentence for the user, with no final newline. */
typedef struct be_error {
    char text[2048];
} be_error;

/* Always false, so that `return be_error_set(...)` fails with a message. An argument may be the
 * error's own text. */
BE_PRINTF(2) bool be_error_set(be_error *error, const char *format, ...);
