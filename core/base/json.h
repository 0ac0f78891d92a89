#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* Writes the line in full, or fails with errno set. Takes the reference. */
bool be_write_line(int fd, json_t *json, int digits);

/* Significant digits for be_write_line: every double exactly, or enough for a measurement. */
enum { BE_EXACT_DIGITS = 17, BE_MEASURED_DIGITS = 6 };

/* A JSON string from text of any origin: NULL reads as "", and what is not UTF-8 becomes '?'. */
json_t *be_json_text(const char *text);

/* A member, or "" and 0 where it is missing or of another type. */
const char *be_text_in(const json_t *object, const char *key);
double be_number_in(const json_t *object, const char *key);
uint64_t be_count_in(const json_t *object, const char *key);
