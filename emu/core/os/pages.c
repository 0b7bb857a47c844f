/* pages.c: Linux's calls on mappings and protection keys. */
#include "emu/core/os/pages.h"

#include <fcntl.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

size_t cushim_page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

size_t cushim_address_space_bytes(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

static void *map(void *start, size_t bytes, int rights)
{
    void *mapping =
        mmap(start, bytes, rights, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (start ? MAP_FIXED : 0), -1, 0);
    return mapping == MAP_FAILED ? NULL : mapping;
}

void *cushim_pages_map(size_t bytes)
{
    return map(NULL, bytes, PROT_READ | PROT_WRITE);
}

void *cushim_pages_reserve(void *start, size_t bytes)
{
    return map(start, bytes, PROT_NONE);
}

void cushim_pages_unmap(void *start, size_t bytes)
{
    munmap(start, bytes);
}

bool cushim_pages_protect(void *start, size_t bytes, bool is_accessible)
{
    return mprotect(start, bytes, is_accessible ? PROT_READ | PROT_WRITE : PROT_NONE) == 0;
}

void cushim_pages_discard(void *start, size_t bytes)
{
    madvise(start, bytes, MADV_DONTNEED);
}

void cushim_pages_prefer_huge(void *start, size_t bytes, bool is_preferred)
{
    madvise(start, bytes, is_preferred ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

bool cushim_page_file_grow(int file, size_t bytes)
{
    return ftruncate(file, (off_t)bytes) == 0;
}

void cushim_page_file_discard(int file, size_t offset, size_t bytes)
{
    fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)offset, (off_t)bytes);
}

bool cushim_page_file_map(int file, size_t offset, void *start, size_t bytes, bool is_writable, bool is_shared)
{
    return mmap(start, bytes, is_writable ? PROT_READ | PROT_WRITE : PROT_READ,
                (is_shared ? MAP_SHARED : MAP_PRIVATE) | MAP_NORESERVE | MAP_FIXED, file, (off_t)offset) != MAP_FAILED;
}

int cushim_key_create(void)
{
    return pkey_alloc(0, PKEY_DISABLE_ACCESS);
}

bool cushim_key_attach(int key, void *start, size_t bytes)
{
    return pkey_mprotect(start, bytes, PROT_READ | PROT_WRITE, key) == 0;
}

void cushim_key_hold(int key, bool is_held)
{
    pkey_set(key, is_held ? 0 : PKEY_DISABLE_ACCESS);
}
