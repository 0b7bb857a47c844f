/* host.c: reads the affinity mask, and the limits of cgroups of either version. */
#include "emu/core/os/host.h"

#include "emu/support/arithmetic.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OWN_MEMBERSHIP "/proc/self/cgroup"
#define CGROUP_MOUNT "/sys/fs/cgroup"
#define UNLIMITED UINT64_MAX

/* A file's first two numbers. A missing one, "max" and -1 all read as 0. */
struct numbers {
    uint64_t first, second;
};

static struct numbers read_numbers(const char *folder, const char *name)
{
    struct numbers numbers = {0, 0};
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        return numbers;
    FILE *file = fopen(path, "re");
    if (!file)
        return numbers;
    char line[64];
    if (fgets(line, sizeof line, file) && line[0] != '-') {
        char *rest;
        numbers.first = strtoull(line, &rest, 10);
        numbers.second = strtoull(rest, NULL, 10);
    }
    fclose(file);
    return numbers;
}

static uint64_t read_cpu_quota(const char *folder, bool version_2)
{
    struct numbers quota = read_numbers(folder, version_2 ? "cpu.max" : "cpu.cfs_quota_us");
    if (!quota.first)
        return UNLIMITED;
    uint64_t period = version_2 ? quota.second : read_numbers(folder, "cpu.cfs_period_us").first;
    return period ? divide_up(quota.first, period) : UNLIMITED;
}

static uint64_t read_memory_limit(const char *folder, bool version_2)
{
    uint64_t bytes = read_numbers(folder, version_2 ? "memory.max" : "memory.limit_in_bytes").first;
    return bytes ? bytes : UNLIMITED;
}

typedef uint64_t limit_reader(const char *folder, bool version_2);

/* `line` is "ID:CONTROLLERS:/PATH". Version 2 names no controllers; version 1 mounts each set under its names. */
static uint64_t limit_of_group(char *line, const char *mount, limit_reader *read_limit)
{
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    const char *path = strsep(&line, "\n");
    char folder[PATH_MAX];
    if (!path || snprintf(folder, sizeof folder, "%s/%s%s", mount, controllers, path) >= (int)sizeof folder)
        return UNLIMITED;
    char *group = folder + strlen(mount) + 1 + strlen(controllers);
    uint64_t limit = UNLIMITED;
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        limit = smaller(limit, read_limit(folder, !controllers[0]));
    }
    return limit;
}

static uint64_t tightest_limit(const char *membership, const char *mount, limit_reader *read_limit)
{
    FILE *file = fopen(membership, "re");
    if (!file)
        return UNLIMITED;
    uint64_t limit = UNLIMITED;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, file))
        limit = smaller(limit, limit_of_group(line, mount, read_limit));
    fclose(file);
    return limit;
}

uint64_t cushim_host_cpu_quota(const char *membership, const char *mount)
{
    return tightest_limit(membership, mount, read_cpu_quota);
}

uint64_t cushim_host_cpus(void)
{
    cpu_set_t allowed;
    long cpus = sched_getaffinity(0, sizeof allowed, &allowed) ? sysconf(_SC_NPROCESSORS_ONLN) : CPU_COUNT(&allowed);
    return smaller(cpus > 0 ? (uint64_t)cpus : 1, cushim_host_cpu_quota(OWN_MEMBERSHIP, CGROUP_MOUNT));
}

uint64_t cushim_host_memory_bytes(void)
{
    uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    return smaller(physical, tightest_limit(OWN_MEMBERSHIP, CGROUP_MOUNT, read_memory_limit));
}

bool cushim_host_is_debugged(void)
{
    static const char field[] = "TracerPid:";
    FILE *file = fopen("/proc/self/status", "re");
    if (!file)
        return false;
    bool has_tracer = false;
    for (char line[256]; fgets(line, sizeof line, file);)
        has_tracer |= strncmp(line, field, strlen(field)) == 0 && strtol(line + strlen(field), NULL, 10);
    fclose(file);
    return has_tracer;
}

/* In a namespace that has no /proc of its own, getpid() tells another number. */
int cushim_host_process_number(void)
{
    char number[NAME_MAX + 1] = "";
    return readlink("/proc/self", number, NAME_MAX) > 0 ? (int)strtol(number, NULL, 10) : getpid();
}
