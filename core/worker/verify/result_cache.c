#include "worker/verify/result_cache.h"

#include "base/arena.h"
#include "model/activity.h"

#include <search.h>
#include <string.h>
#include <unistd.h>

/* In the file, each is followed by its value, unless that is small. */
typedef struct cache_entry {
    uint64_t key, offset, bytes;
    uint8_t small[8]; /* asked for after every call, which a system call would slow down */
} cache_entry;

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

/* One read or write moves 2 GiB at most. */
static bool read_at(uint64_t offset, void *to, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        const ssize_t got =
            pread(BE_RESULT_CACHE_FD, (uint8_t *)to + done, bytes - done, (off_t)(offset + done));
        if (got <= 0)
            return false;
        done += (size_t)got;
    }
    return true;
}

static bool write_at(uint64_t offset, const void *from, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        const ssize_t put = pwrite(BE_RESULT_CACHE_FD, (const uint8_t *)from + done, bytes - done,
                                   (off_t)(offset + done));
        if (put <= 0)
            return false;
        done += (size_t)put;
    }
    return true;
}

void be_result_cache_open(void)
{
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
