#include "run/ceilings.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/signals.h"
#include "cpu/system.h"
#include "run/machine.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { MIB = 1 << 20, TRANSFER_BYTES = 256 * MIB };

/* Ceilings taken beside other work are too low, so they are soon taken again. */
enum { KEEP_SECONDS = 30 * 24 * 3600, KEEP_SECONDS_IF_BUSY = 600 };

/* The memory must be so many times the size of the caches, or many accesses would hit them. */
enum { TIMES_THE_CACHES = 4 };

/* A container may be allowed any CPU of a large server, but the time of only a few. */
static double cache_of_team(const be_machine *machine)
{
    return be_cache_for(machine->cache, machine->layout.total_cache, machine->threads);
}

double be_ceilings_bytes(const be_machine *machine)
{
    /* A server's L2 caches may hold as much again as its L3, which the larger factor allows for. */
    const double caches = cache_of_team(machine);
    const double beyond_cache = fmax(TIMES_THE_CACHES * caches, fmin(6 * caches, 1024.0 * MIB));
    return fmin(fmax(beyond_cache, TRANSFER_BYTES), be_available_memory("") / 4);
}

static const char *cache_folder(be_arena *arena)
{
    const char *const cache = getenv("XDG_CACHE_HOME");
    const char *const home = getenv("HOME");
    return cache && cache[0]
               ? be_format(arena, "%s/breakeven", cache)
               : be_format(arena, "%s/.cache/breakeven", home ? home : "/nonexistent");
}

/* Its name is a hash of everything that the ceilings depend on. `card` is NULL for the CPU's. */
static const char *cache_path(be_arena *arena, const be_machine *machine, const be_card *card)
{
    be_machine identity = *machine;
    be_card bare = card ? *card : (be_card){0};
    identity.ceilings = bare.ceilings = (be_ceilings){0};
    identity.cards = &bare;
    identity.card_count = card ? 1 : 0;
    identity.missing_count = identity.binaries.count = identity.other_gpus.count = 0;
    identity.no_gpu = NULL;
    json_t *const json = be_encode(be_machine_fields, &identity);
    char *const text = json_dumps(json, JSON_SORT_KEYS);
    const uint64_t hash = be_hash_text(be_hash_text(BE_HASH_START, BE_VERSION), text ? text : "");
    free(text);
    json_decref(json);
    return be_format(arena, "%s/ceilings-%016" PRIx64 ".json", cache_folder(arena), hash);
}

typedef struct cache_entry {
    uint64_t until; /* seconds since 1970 */
    be_ceilings ceilings;
} cache_entry;

static const be_field entry_fields[] = {
    BE_FIELD(cache_entry, until, "until"),
    BE_FIELD(cache_entry, ceilings, "ceilings", .fields = be_ceilings_fields),
    {0}};

/* A cache that cannot be written costs only time. */
static void keep(be_arena *arena, const char *path, const be_ceilings *ceilings, bool busy)
{
    be_error unused;
    const time_t until = time(NULL) + (busy ? KEEP_SECONDS_IF_BUSY : KEEP_SECONDS);
    json_t *const json = be_encode(entry_fields, &(cache_entry){(uint64_t)until, *ceilings});
    const char *const draft = be_format(arena, "%s.%d", path, getpid());
    if (be_make_folders(cache_folder(arena), &unused) &&
        (json_dump_file(json, draft, 0) != 0 || rename(draft, path) != 0))
        unlink(draft);
    json_decref(json);
}

static bool find_kept(be_arena *arena, const char *path, be_ceilings *ceilings)
{
    be_error unused;
    cache_entry entry = {0};
    json_t *const json = json_load_file(path, 0, NULL);
    const bool fresh =
        be_decode(arena, entry_fields, json, &entry, &unused) && entry.until > (uint64_t)time(NULL);
    json_decref(json);
    if (fresh)
        *ceilings = entry.ceilings;
    return fresh;
}

static be_request request_for(const be_machine *machine, const be_card *card)
{
    const double most = be_ceilings_bytes(machine);
    const double bytes = card ? fmin(most, TRANSFER_BYTES) : most;
    return (be_request){.kind = BE_ASK_CEILINGS,
                        .device = card ? card->device : 0,
                        .of_gpu = card != NULL,
                        .threads = machine->threads,
                        .bytes = (uint64_t)bytes,
                        .cache_bytes = (uint64_t)machine->cache};
}

void be_add_ceilings(be_arena *arena, be_machine *machine, be_child *child, bool anew, bool quiet)
{
    /* The CPU comes first, then each card. */
    for (size_t part = 0; part <= machine->card_count; part++) {
        be_card *const card = part > 0 ? &machine->cards[part - 1] : NULL;
        be_ceilings *const ceilings = card ? &card->ceilings : &machine->ceilings;
        const char *const name = card ? "GPU" : "CPU";
        const char *const path = cache_path(arena, machine, card);
        if (!anew && find_kept(arena, path, ceilings))
            continue;
        if (!quiet)
            fprintf(stderr, "Measuring the %s's ceilings\n", name);
        be_fault fault;
        const be_request request = request_for(machine, card);
        if (!card && !quiet && (double)request.bytes < TIMES_THE_CACHES * cache_of_team(machine))
            fputs("The free memory is not much larger than the CPU's caches, so the memory ceiling "
                  "may be too high.\n",
                  stderr);
        be_child_stop(child);
        if (card)
            be_child_move_near(child, arena, card->bus_id);
        be_load_meter load = be_load_meter_start();
        const be_reply *const reply = be_child_ask(arena, child, &request, 0, &fault);
        be_child_stop(child);
        const bool busy = be_machine_was_busy(&load, 0);
        if (reply) {
            *ceilings = reply->ceilings;
            keep(arena, path, ceilings, busy);
        } else if (!be_interrupted()) {
            fprintf(stderr, "The %s's ceilings could not be measured: %s.\n", name,
                    fault.cause.text);
        }
        if (busy && !quiet)
            fputs("Other work kept the CPU busy, so the ceilings may be too low.\n", stderr);
    }
}
