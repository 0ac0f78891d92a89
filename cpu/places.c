#include "cpu/places.h"

#include "base/numbers.h"

#include <stdlib.h>

/* Where the cores are alike, OpenMP spreads a team evenly over this order. So each thread has a
 * core to itself while there are enough, and as much cache and memory bandwidth as it can get. */
static int nearest_first(const void *one, const void *other)
{
    const be_cpu *const a = one;
    const be_cpu *const b = other;
    if (a->near_gpu != b->near_gpu)
        return a->near_gpu ? -1 : 1;
    return (int)a->position - (int)b->position;
}

/* Where they are not, a team takes the first CPUs in this order. With 8 performance cores that have
 * two CPUs each, and 16 efficiency cores, threads 1 to 8 get the performance cores and threads 9 to
 * 24 the others. Only then do two threads share a core. */
static int fastest_first(const void *one, const void *other)
{
    const be_cpu *const a = one;
    const be_cpu *const b = other;
    if (a->sibling != b->sibling)
        return (int)a->sibling - (int)b->sibling;
    if (a->efficiency != b->efficiency)
        return a->efficiency ? 1 : -1;
    if (a->near_gpu == b->near_gpu && a->speed_rank != b->speed_rank)
        return b->speed_rank - a->speed_rank;
    return nearest_first(a, b);
}

be_places be_choose_places(be_arena *arena, be_topology *topology, const char *bus_id)
{
    be_places places = {.bind = "spread", .list = "threads"};
    be_cpu *const cpus = topology->cpus;
    if (topology->count == 0)
        return places;
    for (size_t i = 0; i < topology->count; i++)
        cpus[i].near_gpu = !bus_id || be_is_near(cpus[i].number, bus_id);
    const bool mixed =
        topology->efficiency_cores > 0 && topology->efficiency_cores < topology->cores;
    qsort(cpus, topology->count, sizeof *cpus, mixed ? fastest_first : nearest_first);

    places.first_cpu = cpus[0].number;
    places.caches = (be_caches){.first_l2 = cpus[0].l2_bytes,
                                .least_l2 = cpus[0].l2_bytes,
                                .first_last_level = cpus[0].last_cache_bytes,
                                .total_last_level = topology->total_cache_bytes};
    bool starts_at_lowest = true;
    const char *list = be_format(arena, "{%u}", cpus[0].number);
    for (size_t i = 1; i < topology->count; i++) {
        places.caches.least_l2 = BE_MIN(places.caches.least_l2, cpus[i].l2_bytes);
        starts_at_lowest &= cpus[i].number > cpus[0].number;
        list = be_format(arena, "%s,{%u}", list, cpus[i].number);
    }
    if (mixed)
        places.bind = "close";
    /* In the other cases OpenMP's own list, which starts at the lowest number, is just as good. */
    if (mixed || !starts_at_lowest)
        places.list = list;
    return places;
}
