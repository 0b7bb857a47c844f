/* host.h: what this process may use of the machine that it runs on. */
#ifndef CUSHIM_CORE_HOST_H
#define CUSHIM_CORE_HOST_H

#include <stdbool.h>
#include <stdint.h>

/* The CPUs in the affinity mask, or fewer under a cgroup's quota. */
uint64_t cushim_host_cpus(void);

/* The physical memory, or less under a cgroup's limit. */
uint64_t cushim_host_memory_bytes(void);

/* The tightest CPU quota, rounded up to whole CPUs, of a cgroup and its ancestors; UINT64_MAX if there is none.
 * `membership` is a file like /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup. */
uint64_t cushim_host_cpu_quota(const char *membership, const char *mount);

/* What /proc calls this process, which a debugger needs in place of "self". */
int cushim_host_process_number(void);

/* Whether a debugger, or any other tracer, is attached. */
bool cushim_host_is_debugged(void);

#endif
