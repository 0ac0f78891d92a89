#include "worker/verify/result_cache.h"

#include "base/files.h"
#include "model/activity.h"

#include <string.h>

/* In the file, each is followed by its value, unless that is small. */
typedef struct cache_entry {
    uint64_t key, offset, bytes;
    uint8_t small[48]; /* asked for after every call, which a system call would slow down */
} cache_entry;

/* A hash table that is at most half full. A slot whose `offset` is 0 is free. A small point adds up
 * to 2,000 entries, and every worker loads them all, so tsearch's tree would be too slow. */
typedef struct entry_table {
    be_arena arena;
    cache_entry *slots;
    size_t capacity, count; /* the capacity is a power of two */
} entry_table;

static entry_table table;
static uint64_t end;

static bool is_small(const cache_entry *entry)
{
    return entry->bytes <= sizeof entry->small;
}

/* The slot that holds the key, or else the free one where it belongs. Keys are hashes already. */
static cache_entry *slot_for(uint64_t key)
{
    const size_t mask = table.capacity - 1;
    size_t at = key & mask;
    while (table.slots[at].offset != 0 && table.slots[at].key != key)
        at = (at + 1) & mask;
    return &table.slots[at];
}

static void resize_table(size_t capacity)
{
    entry_table old = table;
    table = (entry_table){.capacity = capacity, .count = old.count};
    table.slots = BE_NEW(&table.arena, cache_entry, capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].offset != 0)
            *slot_for(old.slots[i].key) = old.slots[i];
    be_arena_free(&old.arena);
}

static void remember(const cache_entry *found)
{
    if (2 * table.count >= table.capacity)
        resize_table(2 * table.capacity);
    cache_entry *const slot = slot_for(found->key);
    if (slot->offset == 0) {
        *slot = *found;
        table.count++;
    }
    end = found->offset + (is_small(found) ? 0 : found->bytes);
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
    enum { FIRST_CAPACITY = 256 };
    resize_table(FIRST_CAPACITY);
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
    const cache_entry *const found = slot_for(key);
    if (found->offset == 0 || found->bytes != bytes)
        return false;
    if (!is_small(found))
        return be_read_at(BE_RESULT_CACHE_FD, value, bytes, found->offset) == bytes;
    memcpy(value, found->small, bytes);
    return true;
}
