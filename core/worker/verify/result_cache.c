#include "worker/verify/result_cache.h"

#include "base/arena.h"
#include "model/activity.h"

#include <search.h>
#include <stdio.h>
#include <string.h>

/* In the file, each is followed by its value, unless that is small. */
typedef struct cache_entry {
    uint64_t key, offset, bytes;
    uint8_t small[48]; /* asked for after every call, which a system call would slow down */
} cache_entry;

static FILE *file;
static be_arena arena;
static void *entries; /* a search.h tree */
static uint64_t end;

static int by_key(const void *a, const void *b)
{
    const uint64_t first = ((const cache_entry *)a)->key;
    const uint64_t second = ((const cache_entry *)b)->key;
    return (first > second) - (first < second);
}

static bool is_small(const cache_entry *entry)
{
    return entry->bytes <= sizeof entry->small;
}

static void remember(cache_entry found)
{
    cache_entry *const kept = BE_NEW(&arena, cache_entry, 1);
    *kept = found;
    tsearch(kept, &entries, by_key);
    end = found.offset + (is_small(&found) ? 0 : found.bytes);
}

static bool read_at(uint64_t offset, void *to, size_t bytes)
{
    return fseeko(file, (off_t)offset, SEEK_SET) == 0 && fread(to, 1, bytes, file) == bytes;
}

static bool write_at(uint64_t offset, const void *from, size_t bytes)
{
    return fseeko(file, (off_t)offset, SEEK_SET) == 0 && fwrite(from, 1, bytes, file) == bytes;
}

void be_result_cache_open(void)
{
    file = fdopen(BE_RESULT_CACHE_FD, "r+");
    setvbuf(file, NULL, _IONBF, 0); /* a worker may end at any moment */
    cache_entry next;
    while (read_at(end, &next, sizeof next) && next.offset == end + sizeof next)
        remember(next);
}

/* The value goes first, so that an entry that is there is whole. */
void be_result_cache_put(uint64_t key, const void *value, size_t bytes)
{
    cache_entry fresh = {.key = key, .offset = end + sizeof fresh, .bytes = bytes};
    if (is_small(&fresh))
        memcpy(fresh.small, value, bytes);
    if ((is_small(&fresh) || write_at(fresh.offset, value, bytes)) &&
        write_at(end, &fresh, sizeof fresh))
        remember(fresh);
}

bool be_result_cache_get(uint64_t key, void *value, size_t bytes)
{
    cache_entry *const *const found = tfind(&(cache_entry){.key = key}, &entries, by_key);
    if (!found || (*found)->bytes != bytes)
        return false;
    if (!is_small(*found))
        return read_at((*found)->offset, value, bytes);
    memcpy(value, (*found)->small, bytes);
    return true;
}
