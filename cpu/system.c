#include "cpu/system.h"

#include "base/arena.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { KIB = 1024 };

/* The rest of the first line that starts with `key`, or "". */
static char *line_after(be_arena *arena, const char *path, const char *key)
{
    char line[4096];
    const char *found = NULL;
    FILE *const file = fopen(path, "re");
    while (file && !found && fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0)
            found = line + strlen(key);
    if (file)
        fclose(file);
    return found ? be_format(arena, "%.*s", (int)strcspn(found, "\n"), found)
                 : be_strdup(arena, "");
}

/* Infinite for a missing file and for the cgroups' ways to say "no limit": max and -1. */
static double limit_in(be_arena *arena, const char *folder, const char *file, const char *key)
{
    const char *const text = line_after(arena, be_format(arena, "%s/%s", folder, file), key);
    char *end = NULL;
    const double value = strtod(text, &end);
    return end == text || value < 0 ? (double)INFINITY : value;
}

typedef double cgroup_limit(be_arena *arena, const char *folder);

static double cpu_quota(be_arena *arena, const char *folder)
{
    const char *const both = line_after(arena, be_format(arena, "%s/cpu.max", folder), "");
    char *period = NULL;
    const double quota = strtod(both, &period);
    if (quota > 0)
        return quota / strtod(period, NULL);
    const double old_quota = limit_in(arena, folder, "cpu.cfs_quota_us", "");
    return isinf(old_quota) ? old_quota
                            : old_quota / limit_in(arena, folder, "cpu.cfs_period_us", "");
}

/* 0 if it is not counted. The old key, of version 1, goes first: there the other one exists too,
 * but leaves out the cgroups below. */
static double memory_used(be_arena *arena, const char *folder, const char *key, const char *old_key)
{
    const double old = limit_in(arena, folder, "memory.stat", old_key);
    const double bytes = isfinite(old) ? old : limit_in(arena, folder, "memory.stat", key);
    return isfinite(bytes) ? bytes : 0;
}

/* The page cache counts against the limit too, but Linux frees it on demand. It does not free
 * shared memory, which includes the files in /dev/shm. Above memory.high nothing is killed, but
 * every process is slowed. */
static double memory_left(be_arena *arena, const char *folder)
{
    const double limit = fmin(
        fmin(limit_in(arena, folder, "memory.max", ""), limit_in(arena, folder, "memory.high", "")),
        limit_in(arena, folder, "memory.limit_in_bytes", ""));
    return fmax(0, limit - memory_used(arena, folder, "anon ", "total_rss ") -
                       memory_used(arena, folder, "shmem ", "total_shmem "));
}

/* The least over this process's cgroups and their ancestors. A line of /proc/self/cgroup reads
 * "id:controllers:path"; version 2 has no controllers, and version 1 is mounted under them. */
static double tightest(const char *root, cgroup_limit *limit)
{
    be_arena arena = {0};
    double least = (double)INFINITY;
    char line[4096];
    FILE *const groups = fopen(be_format(&arena, "%s/proc/self/cgroup", root), "re");
    while (groups && fgets(line, sizeof line, groups)) {
        char *rest = line;
        strsep(&rest, ":");
        const char *const controllers = strsep(&rest, ":");
        char *const path = strsep(&rest, "\n");
        for (char *cut = path ? strchr(path, '\0') : NULL; cut; cut = strrchr(path, '/')) {
            *cut = '\0';
            const char *const folder =
                be_format(&arena, "%s/sys/fs/cgroup/%s%s", root, controllers, path);
            least = fmin(least, limit(&arena, folder));
        }
    }
    if (groups)
        fclose(groups);
    be_arena_free(&arena);
    return least;
}

uint32_t be_usable_cpus(const char *root)
{
    cpu_set_t mask;
    const double allowed = sched_getaffinity(0, sizeof mask, &mask) == 0
                               ? CPU_COUNT(&mask)
                               : (double)sysconf(_SC_NPROCESSORS_ONLN);
    return (uint32_t)fmax(1, fmin(allowed, tightest(root, cpu_quota)));
}

double be_available_memory(const char *root)
{
    be_arena arena = {0};
    const double kib = limit_in(&arena, root, "proc/meminfo", "MemAvailable:");
    be_arena_free(&arena);
    return fmin(kib * KIB, tightest(root, memory_left));
}

double be_busy_seconds(void)
{
    enum { USER, NICE, SYSTEM, IDLE, IO_WAIT, IRQ, SOFT_IRQ, STEAL, COLUMNS };
    cpu_set_t mask;
    if (sched_getaffinity(0, sizeof mask, &mask) != 0)
        return 0;
    double busy = 0;
    char line[512];
    FILE *const stat = fopen("/proc/stat", "re");
    while (stat && fgets(line, sizeof line, stat) && strncmp(line, "cpu", 3) == 0) {
        char *next = line + 3;
        if (*next == ' ')
            continue; /* the total over all CPUs */
        const size_t cpu = strtoul(next, &next, 10);
        double ticks[COLUMNS];
        for (size_t i = 0; i < COLUMNS; i++)
            ticks[i] = strtod(next, &next);
        if (CPU_ISSET(cpu, &mask))
            busy += ticks[USER] + ticks[NICE] + ticks[SYSTEM] + ticks[STEAL];
    }
    if (stat)
        fclose(stat);
    return busy / (double)sysconf(_SC_CLK_TCK);
}
