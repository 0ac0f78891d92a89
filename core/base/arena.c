#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct be_arena_block {
    struct be_arena_block *next;
    max_align_t data[];
};

void be_arena_free(be_arena *arena)
{
    while (arena->blocks) {
        struct be_arena_block *const next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
}

/* Each allocation is a separate block, so that AddressSanitizer sees every overrun. */
void *be_alloc(be_arena *arena, size_t count, size_t size)
{
    size_t bytes = 0;
    struct be_arena_block *block = NULL;
    if (!__builtin_mul_overflow(count, size, &bytes) &&
        !__builtin_add_overflow(bytes, sizeof *block, &bytes))
        block = calloc(1, bytes);
    if (!block) {
        fputs("harness: out of memory\n", stderr);
        abort();
    }
    block->next = arena->blocks;
    arena->blocks = block;
    return block->data;
}

char *be_strdup(be_arena *arena, const char *text)
{
    const size_t bytes = strlen(text) + 1;
    return memcpy(be_alloc(arena, bytes, 1), text, bytes);
}

char *be_vformat(be_arena *arena, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    const size_t bytes = length < 0 ? 1 : (size_t)length + 1;
    char *const text = be_alloc(arena, bytes, 1);
    vsnprintf(text, bytes, format, args);
    return text;
}

char *be_format(be_arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *const text = be_vformat(arena, format, args);
    va_end(args);
    return text;
}

/* The capacity is the next power of two, so it need not be stored. */
void *be_grow(be_arena *arena, void *items, size_t count, size_t size)
{
    if (count == 0)
        return be_alloc(arena, 1, size);
    if (count & (count - 1))
        return items;
    return memcpy(be_alloc(arena, 2 * count, size), items, count * size);
}
