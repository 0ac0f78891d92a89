#include "worker/memo.h"

#include "base/arena.h"
#include "worker/protocol.h"

#include <search.h>
#include <string.h>
#include <unistd.h>

/* In the file, each is followed by its value, unless that is small. */
typedef struct memo_entry {
    uint64_t key, offset, bytes;
    uint8_t small[8]; /* asked for after every call, which a system call would slow down */
} memo_entry;

static be_arena arena;
static void *entries; /* a search.h tree */
static uint64_t end;

static int by_key(const void *a, const void *b)
{
    const uint64_t first = ((const memo_entry *)a)->key;
    const uint64_t second = ((const memo_entry *)b)->key;
    return (first > second) - (first < second);
}

static bool is_small(const memo_entry *entry)
{
    return entry->bytes <= sizeof entry->small;
}

static void remember(memo_entry found)
{
    memo_entry *const kept = BE_NEW(&arena, memo_entry, 1);
    *kept = found;
    tsearch(kept, &entries, by_key);
    end = found.offset + (is_small(&found) ? 0 : found.bytes);
}

/* One read or write moves 2 GiB at most. */
static bool read_at(uint64_t offset, void *to, size_t bytes)
{
    size_t done = 0;
    for (ssize_t got = 1; done < bytes && got > 0; done += got > 0 ? (size_t)got : 0)
        got = pread(BE_MEMO_FD, (uint8_t *)to + done, bytes - done, (off_t)(offset + done));
    return done == bytes;
}

static bool write_at(uint64_t offset, const void *from, size_t bytes)
{
    size_t done = 0;
    for (ssize_t put = 1; done < bytes && put > 0; done += put > 0 ? (size_t)put : 0)
        put =
            pwrite(BE_MEMO_FD, (const uint8_t *)from + done, bytes - done, (off_t)(offset + done));
    return done == bytes;
}

void be_memo_open(void)
{
    memo_entry next;
    while (read_at(end, &next, sizeof next) && next.offset == end + sizeof next)
        remember(next);
}

/* The value goes first, so that an entry that is there is whole. */
void be_memo_put(uint64_t key, const void *value, size_t bytes)
{
    memo_entry fresh = {.key = key, .offset = end + sizeof fresh, .bytes = bytes};
    if (is_small(&fresh))
        memcpy(fresh.small, value, bytes);
    if ((is_small(&fresh) || write_at(fresh.offset, value, bytes)) &&
        write_at(end, &fresh, sizeof fresh))
        remember(fresh);
}

bool be_memo_get(uint64_t key, void *value, size_t bytes)
{
    memo_entry *const *const found = tfind(&(memo_entry){.key = key}, &entries, by_key);
    if (!found || (*found)->bytes != bytes)
        return false;
    if (!is_small(*found))
        return read_at((*found)->offset, value, bytes);
    memcpy(value, (*found)->small, bytes);
    return true;
}
