#include "worker/verify/result_cache.h"

#include "base/files.h"
#include "model/activity.h"

#include <search.h>
#include <string.h>

/* In the file, each is followed by its value, unless that is small. */
typedef struct cache_entry {
    uint64_t key, offset, bytes;
    uint8_t small[48]; /* asked for after every call, which a system call would slow down */
} cache_entry;

static be_arena arena;
static void *tree;   /* of the entries, for tsearch */
static uint64_t end; /* of the file */

static bool is_small(const cache_entry *entry)
{
    return entry->bytes <= sizeof entry->small;
}

static int by_key(const void *one, const void *other)
{
    const cache_entry *const a = one;
    const cache_entry *const b = other;
    return (a->key > b->key) - (a->key < b->key);
}

/* If the key is there already, the earlier entry stays. */
static void remember(const cache_entry *entry)
{
    cache_entry *const copy = BE_NEW(&arena, cache_entry, 1);
    *copy = *entry;
    tsearch(copy, &tree, by_key);
    end = entry->offset + (is_small(entry) ? 0 : entry->bytes);
}

/* Reads the entries that lie side by side from `end` on, up to the next value. False at the end. */
static bool read_some_entries(void)
{
    enum { AT_ONCE = 32 };
    cache_entry entries[AT_ONCE];
    const size_t count =
        be_read_at(BE_RESULT_CACHE_FD, entries, sizeof entries, end) / sizeof *entries;
    for (size_t i = 0; i < count; i++) {
        if (entries[i].offset != end + sizeof *entries)
            return false;
        remember(&entries[i]);
        if (!is_small(&entries[i]))
            break;
    }
    return count > 0;
}

void be_result_cache_open(void)
{
    while (read_some_entries())
        continue;
}

/* The value goes first, so that an entry that is there is whole. */
void be_result_cache_put(uint64_t key, const void *value, size_t bytes)
{
    cache_entry fresh = {.key = key, .offset = end + sizeof fresh, .bytes = bytes};
    if (is_small(&fresh))
        memcpy(fresh.small, value, bytes);
    if ((is_small(&fresh) || be_write_at(BE_RESULT_CACHE_FD, value, bytes, fresh.offset)) &&
        be_write_at(BE_RESULT_CACHE_FD, &fresh, sizeof fresh, end))
        remember(&fresh);
}

bool be_result_cache_get(uint64_t key, void *value, size_t bytes)
{
    const cache_entry *const *const node = tfind(&(cache_entry){.key = key}, &tree, by_key);
    const cache_entry *const found = node ? *node : NULL;
    if (!found || found->bytes != bytes)
        return false;
    if (!is_small(found))
        return be_read_at(BE_RESULT_CACHE_FD, value, bytes, found->offset) == bytes;
    memcpy(value, found->small, bytes);
    return true;
}
