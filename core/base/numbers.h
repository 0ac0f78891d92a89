#pragma once

#include <stddef.h>
#include <stdint.h>

#define BE_MIN(a, b) ((a) < (b) ? (a) : (b))
#define BE_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Returned by value, so that `be_grouped(n).text` can be an argument to printf. */
typedef struct be_label {
    char text[48];
} be_label;

be_label be_grouped(uint64_t count);   /* 1,048,576 */
be_label be_bytes_label(double bytes); /* 1.5 GiB */
be_label be_duration_label(double s);  /* 450 ms, 12 s, 3 min 20 s */

/* Rounded to that many significant digits, as printing it and reading it back would. */
double be_significant(double value, int digits);

/* -1, 0 or 1, as qsort wants for ascending order. */
int be_order_of(double a, double b);

void be_sort_doubles(double *values, size_t count);

/* Sorts the values. NaN if there are none. */
double be_median(double *values, size_t count);

/* A Fisher-Yates shuffle that depends on the seed alone. */
void be_shuffle(size_t *items, size_t count, uint64_t seed);

/* FNV-1a, which tells inputs apart but is not secure. Pass one result as the next call's `hash`. */
uint64_t be_hash(uint64_t hash, const void *bytes, size_t count);
uint64_t be_hash_text(uint64_t hash, const char *text);
#define BE_HASH_START UINT64_C(0xcbf29ce484222325)
