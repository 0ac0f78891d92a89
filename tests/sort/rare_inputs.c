/* The usual inputs, each order with a twist that sends the GPU sort down a path that it seldom
 * takes.
 */
#include "cpu.h"

enum { LUMPS = 4, LUMP_KEYS = 2500, TIED_KEYS = 40, WIDE_KEY_PERIOD = 100 };
enum { SMALL_BUCKET = 9, LARGE_BUCKET = 90, STRAY_KEYS = 12 };

typedef struct key_array {
    void *data;
    uint64_t count;
    bool wide;
} key_array;

static uint64_t key_at(key_array all, uint64_t i)
{
    return all.wide ? ((uint64_t *)all.data)[i] : ((uint32_t *)all.data)[i];
}

static void set_key(key_array all, uint64_t i, uint64_t key)
{
    if (all.wide)
        ((uint64_t *)all.data)[i] = key;
    else
        ((uint32_t *)all.data)[i] = (uint32_t)key;
}

/* Gives `count` keys, spread over the input, all but the lowest `own_bits` of the key at `model`.
 */
static void make_alike(key_array all, uint64_t model, uint64_t count, uint32_t own_bits)
{
    const uint64_t own = (UINT64_C(1) << own_bits) - 1, step = all.count / count;
    for (uint64_t i = model; step > 0 && i < all.count; i += step)
        set_key(all, i, (key_at(all, model) & ~own) | (key_at(all, i) & own));
}

be_hook sort_fill_with_twists;

void sort_fill_with_twists(be_call *call)
{
    sort_fill(call);
    const key_array all = {call->data[SORT_KEYS], call->size, sort_keys(call) == SORT_U64};
    switch ((sort_order)be_int(call, "order")) {
    case SORT_UNIFORM: /* buckets that overflow a small tile, but that a sample misses */
        for (uint64_t lump = 0; lump < LUMPS; lump++)
            make_alike(all, lump, LUMP_KEYS, all.wide ? 24 : 10);
        break;
    case SORT_SORTED: /* a crowded bin */
        make_alike(all, 0, TIED_KEYS, all.wide ? 32 : 2);
        break;
    case SORT_REVERSED: /* 64-bit keys that no scale suits, so that their top digits split them */
        for (uint64_t i = 0; all.wide && i < all.count; i++)
            if (i % WIDE_KEY_PERIOD)
                set_key(all, i, key_at(all, i) >> 12);
        make_alike(all, 1, SMALL_BUCKET, 16);
        make_alike(all, 2, LARGE_BUCKET, 16);
        break;
    case SORT_ZIPF: /* strays, some of them in giant buckets */
        for (uint64_t i = 0; i < STRAY_KEYS && i < all.count; i++)
            set_key(all, i, key_at(all, i) ^ 1);
        break;
    case SORT_FEW: /* a giant bucket with one stray key, for which the shortcut fails */
    case SORT_EQUAL:
        set_key(all, all.count / 2, key_at(all, all.count / 2) ^ 1);
        break;
    default:
        break;
    }
}

#define sort_fill sort_fill_with_twists
#include "plugin.c" /* NOLINT(bugprone-suspicious-include) */
