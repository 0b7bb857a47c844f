/* shared_pool.c: such a pool is a file in memory: a granule that starts with a label, and then its allocations. So the
 * pool travels as a descriptor, and an allocation as its place in the file. */
#include "emu/api/calls/shared_pool.h"

#include "emu/api/calls/calls.h"
#include "emu/api/memory.h"
#include "emu/api/memory_pool.h"
#include "emu/core/os/files.h"
#include "emu/core/os/report.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LABEL_MARK UINT64_C(0x6c6f6f706d6968) /* "himpool" */

struct label {
    uint64_t mark;
    uint32_t device, is_on_host;
};

struct place {
    uint64_t inode, offset, bytes;
};

_Static_assert(sizeof(struct place) <= sizeof(struct cudaMemPoolPtrExportData), "a place must fit");

/* Pools */

static cudaError_t give_file(cudaMemPool_t pool, int file)
{
    pool->file = (struct cushim_page_file){file, CUSHIM_GRANULE_BYTES};
    if (file >= 0)
        return cudaSuccess;
    cushim_api_pool_destroy(pool);
    return cushim_api_result(cudaErrorOperatingSystem);
}

cudaError_t cushim_api_pool_open_file(cudaMemPool_t pool)
{
    const struct label label = {LABEL_MARK, pool->device, pool->kind != CUSHIM_MEMORY_DEVICE};
    return give_file(pool, cushim_memory_file(&label, sizeof label));
}

static cudaError_t check_form(enum cudaMemAllocationHandleType type, unsigned flags)
{
    if (type != cudaMemHandleTypeFabric)
        return cushim_api_require(type == cudaMemHandleTypePosixFileDescriptor && !flags);
    cushim_report_error(NULL, "cushim lacks fabric handles; share the pool as a file descriptor");
    return cushim_api_result(cudaErrorNotSupported);
}

cudaError_t cushim_call_mem_pool_export(void *shareable, cudaMemPool_t pool, enum cudaMemAllocationHandleType type,
                                        unsigned flags)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = cushim_api_pool_check(pool);
    if (!err)
        err = check_form(type, flags);
    if (!err)
        err = cushim_api_require(shareable && pool->file.number >= 0 && !pool->is_imported);
    if (err)
        return err;
    int file = cushim_file_duplicate(pool->file.number);
    if (file < 0)
        return cushim_api_result(cudaErrorOperatingSystem);
    pool->is_exported = true;
    *(int *)shareable = file;
    return cudaSuccess;
}

cudaError_t cushim_call_mem_pool_import(cudaMemPool_t *pool, void *shareable, enum cudaMemAllocationHandleType type,
                                        unsigned flags)
{
    cudaError_t err = pool ? check_form(type, flags) : cushim_api_result(cudaErrorInvalidValue);
    if (err)
        return err;
    int file = (int)(intptr_t)shareable;
    struct label label;
    if (pread(file, &label, sizeof label, 0) != sizeof label || label.mark != LABEL_MARK)
        return cushim_api_result(cudaErrorUnknown);
    err = cushim_api_check_ordinal((int)label.device);
    if (!err)
        err = cushim_api_pool_create(pool, (int)label.device,
                                     label.is_on_host ? CUSHIM_MEMORY_PINNED : CUSHIM_MEMORY_DEVICE, 0);
    if (err)
        return err;
    (*pool)->is_imported = true;
    return give_file(*pool, cushim_file_duplicate(file));
}

/* Allocations */

cudaError_t cushim_call_mem_pool_export_pointer(struct cudaMemPoolPtrExportData *data, void *pointer)
{
    CUSHIM_API_LOCKED;
    struct cushim_allocation allocation;
    bool is_pooled = cushim_api_find_start(pointer, &allocation) && allocation.flags == CUSHIM_API_POOLED;
    cudaMemPool_t pool = is_pooled ? cushim_api_pool_of(&allocation) : NULL;
    struct stat status;
    if (!data || !pool || !pool->is_exported || fstat(pool->file.number, &status) != 0)
        return cushim_api_result(cudaErrorInvalidValue);
    const struct place place = {status.st_ino, cushim_api_pool_offset_of(&allocation), allocation.bytes};
    memcpy(memset(data, 0, sizeof *data), &place, sizeof place);
    return cudaSuccess;
}

static cudaError_t check_place(cudaMemPool_t pool, const struct place *place)
{
    CUSHIM_API_LOCKED;
    cudaError_t err = cushim_api_pool_check(pool);
    struct stat status;
    if (err || !pool->is_imported || fstat(pool->file.number, &status) != 0)
        return cushim_api_result(cudaErrorInvalidValue);
    uint64_t size = status.st_size;
    return cushim_api_require(place->inode == status.st_ino && place->offset && place->offset < size &&
                              place->offset % CUSHIM_GRANULE_BYTES == 0 && place->bytes &&
                              place->bytes <= size - place->offset);
}

cudaError_t cushim_call_mem_pool_import_pointer(void **pointer, cudaMemPool_t pool,
                                                struct cudaMemPoolPtrExportData *data)
{
    if (!pointer || !data)
        return cushim_api_result(cudaErrorInvalidValue);
    struct place place;
    memcpy(&place, data, sizeof place);
    cudaError_t err = check_place(pool, &place);
    return err ? err : cushim_api_pool_adopt(pointer, pool, place.offset, place.bytes);
}
