/* Small allocations that are freed together. They never return NULL. If memory runs out, the
 * program aborts, which loses nothing, since every finished measurement is on disk already. */
#pragma once

#include "base/error.h"

#include <stdarg.h>
#include <stddef.h>

/* Starts as {0}. */
typedef struct be_arena {
    struct be_arena_block *blocks;
} be_arena;

void be_arena_free(be_arena *arena);

/* Zeroed. */
__attribute__((returns_nonnull)) void *be_alloc(be_arena *arena, size_t count, size_t size);
__attribute__((returns_nonnull)) char *be_strdup(be_arena *arena, const char *text);
__attribute__((returns_nonnull))
BE_PRINTF(2) char *be_format(be_arena *arena, const char *format, ...);
__attribute__((returns_nonnull, format(printf, 2, 0))) char *
be_vformat(be_arena *arena, const char *format, va_list args);

/* Makes room for one more item in an array that BE_PUSH built. */
__attribute__((returns_nonnull)) void *be_grow(be_arena *arena, void *items, size_t count,
                                               size_t size);

#define BE_NEW(arena, type, count) ((type *)be_alloc(arena, count, sizeof(type)))

/* Appends a zeroed element to an array that began as NULL and 0, and points to it. */
#define BE_PUSH(arena, items, count)                                                               \
    ((items) = be_grow(arena, items, count, sizeof *(items)), &(items)[(count)++])

#define BE_COUNT(array) (sizeof(array) / sizeof((array)[0]))
