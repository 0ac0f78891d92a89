#include "cpu/topology.h"

#include "base/text.h"

#include <hwloc.h>
#include <hwloc/linux.h>
#include <stdlib.h>
#include <string.h>

/* hwloc makes a kind of core for every difference, such as the best cores of a chip that boost a
 * few percent higher. DGX Spark has five kinds, though only two designs. */
static const double EFFICIENCY_BELOW = 0.85;

/* "" if hwloc does not know it. */
static const char *fact_of_kind(hwloc_topology_t machine, int kind, const char *name)
{
    unsigned count = 0;
    struct hwloc_info_s *facts = NULL;
    hwloc_cpukinds_get_info(machine, (unsigned)kind, NULL, NULL, &count, &facts, 0);
    for (unsigned i = 0; i < count; i++)
        if (strcmp(facts[i].name, name) == 0)
            return facts[i].value;
    return "";
}

static bool is_well_below(hwloc_topology_t machine, int kind, int best, const char *figure)
{
    const double own = strtod(fact_of_kind(machine, kind, figure), NULL);
    return own > 0 && own < EFFICIENCY_BELOW * strtod(fact_of_kind(machine, best, figure), NULL);
}

/* hwloc lists the kinds from the slowest to the fastest. This is a CPU's place in that list, or -1
 * if hwloc could not rank them. */
static int rank_of(hwloc_topology_t machine, const struct hwloc_obj *thread)
{
    int rank = -1;
    const int kind = hwloc_cpukinds_get_by_cpuset(machine, thread->cpuset, 0);
    if (kind >= 0)
        hwloc_cpukinds_get_info(machine, (unsigned)kind, NULL, &rank, NULL, NULL, 0);
    return rank < 0 ? -1 : kind;
}

static bool is_efficiency_kind(hwloc_topology_t machine, int kind)
{
    const int best = hwloc_cpukinds_get_nr(machine, 0) - 1;
    const char *const design = fact_of_kind(machine, kind, "CoreType");
    return strcmp(design, fact_of_kind(machine, best, "CoreType")) != 0 ||
           is_well_below(machine, kind, best, "LinuxCapacity") ||
           is_well_below(machine, kind, best, "FrequencyMaxMHz");
}

/* Whether no allowed CPU below this object has been met before. */
static bool is_first_in(const struct hwloc_obj *object, hwloc_const_cpuset_t met)
{
    return !hwloc_bitmap_intersects(object->cpuset, met);
}

static void add_cpu(be_arena *arena, be_topology *topology, hwloc_topology_t machine,
                    const struct hwloc_obj *thread, hwloc_const_cpuset_t met)
{
    const int kind = rank_of(machine, thread);
    be_cpu cpu = {.number = thread->os_index,
                  .position = thread->logical_index,
                  .speed_rank = kind,
                  .efficiency = kind >= 0 && is_efficiency_kind(machine, kind)};
    for (const struct hwloc_obj *other = thread->prev_sibling;
         other && thread->parent->type == HWLOC_OBJ_CORE; other = other->prev_sibling)
        cpu.sibling += !is_first_in(other, met);

    const struct hwloc_obj *last_cache = NULL;
    for (const struct hwloc_obj *above = thread->parent; above; above = above->parent) {
        if (above->type == HWLOC_OBJ_PACKAGE)
            topology->sockets += is_first_in(above, met);
        if (above->type == HWLOC_OBJ_L2CACHE)
            cpu.l2_bytes = above->attr->cache.size;
        if (hwloc_obj_type_is_dcache(above->type) && above->attr->cache.size > 0)
            last_cache = above;
    }
    cpu.last_cache_bytes = last_cache ? last_cache->attr->cache.size : 0;
    if (last_cache && is_first_in(last_cache, met))
        topology->total_cache_bytes += cpu.last_cache_bytes;
    topology->cores += cpu.sibling == 0;
    topology->efficiency_cores += cpu.sibling == 0 && cpu.efficiency;
    *BE_PUSH(arena, topology->cpus, topology->count) = cpu;
}

be_topology be_read_topology(be_arena *arena, const cpu_set_t *allowed)
{
    be_topology topology = {0};
    hwloc_topology_t machine = NULL;
    if (hwloc_topology_init(&machine) != 0)
        return topology;
    /* A core is slow by comparison with all the others, whether or not our cgroup has those. */
    hwloc_topology_set_flags(machine, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    hwloc_cpuset_t met = hwloc_bitmap_alloc();
    const int count =
        hwloc_topology_load(machine) == 0 ? hwloc_get_nbobjs_by_type(machine, HWLOC_OBJ_PU) : 0;
    for (int i = 0; i < count; i++) {
        const struct hwloc_obj *const thread =
            hwloc_get_obj_by_type(machine, HWLOC_OBJ_PU, (unsigned)i);
        if (!CPU_ISSET(thread->os_index, allowed))
            continue;
        add_cpu(arena, &topology, machine, thread, met);
        hwloc_bitmap_set(met, thread->os_index);
    }
    hwloc_bitmap_free(met);
    hwloc_topology_destroy(machine);
    return topology;
}

/* hwloc's own helpers for CUDA read the same file. A search of the whole PCI bus would take far
 * longer, and would wake the devices that sleep. */
bool be_is_near(uint32_t cpu, const char *bus_id)
{
    be_arena arena = {0};
    const char *const name = be_lower_case(&arena, bus_id); /* CUDA writes it in capitals */
    const char *const root = getenv("HWLOC_FSROOT");
    const char *const path =
        be_format(&arena, "%s/sys/bus/pci/devices/%s/local_cpus", root ? root : "", name);
    hwloc_cpuset_t local = hwloc_bitmap_alloc();
    const bool near = hwloc_linux_read_path_as_cpumask(path, local) != 0 ||
                      hwloc_bitmap_iszero(local) || hwloc_bitmap_isset(local, cpu);
    hwloc_bitmap_free(local);
    be_arena_free(&arena);
    return near;
}
