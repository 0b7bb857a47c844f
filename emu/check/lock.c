/* lock.c: locks and memory for the checker, which runs inside kernels as well as on the host. */
#include "emu/check/lock.h"

#include "emu/core/exec/readers.h"
#include "emu/core/os/pages.h"
#include "emu/core/os/report.h"

#include <stdlib.h>
#include <unistd.h>

static __thread unsigned depth;
static __thread bool was_shielded;

void cushim_check_lock(pthread_mutex_t *lock)
{
    if (!depth++ && cushim_current_thread)
        was_shielded = cushim_shield_kernel(true);
    pthread_mutex_lock(lock);
}

void cushim_check_unlock(pthread_mutex_t *lock)
{
    pthread_mutex_unlock(lock);
    if (!--depth && cushim_current_thread)
        cushim_shield_kernel(was_shielded);
}

static void *required(void *memory)
{
    if (memory)
        return memory;
    cushim_report_error(NULL, "--check is out of memory; it also needs free address space, so lift any ulimit -v");
    _exit(2);
}

void *cushim_check_allocate(size_t bytes)
{
    return required(calloc(1, bytes));
}

void *cushim_check_reserve(size_t bytes)
{
    return required(cushim_pages_map(bytes));
}
