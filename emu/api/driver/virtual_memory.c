/* virtual_memory.c: reserves addresses, creates memory, maps the one to the other, and grants rights. None of it
 * belongs to a context. */
#include "emu/api/driver/virtual_memory.h"

#include "emu/api/driver/driver.h"
#include "emu/api/handle.h"
#include "emu/core/os/files.h"
#include "emu/core/sched/observer.h"
#include "emu/support/arithmetic.h"

#include <pthread.h>

struct piece {
    struct cushim_api_handle handle;
    struct cushim_backing backing;
    CUmemAllocationProp properties;
    size_t handles, mappings; /* it lasts while there is either */
};

static struct cushim_api_kind pieces = {.object_bytes = sizeof(struct piece)};

/* One change at a time. A change may wait for the devices, so the API's lock will not do. */
static pthread_mutex_t changing = PTHREAD_MUTEX_INITIALIZER;

static void end_change(const int *unused)
{
    (void)unused;
    pthread_mutex_unlock(&changing);
}

#define CHANGING const int change __attribute__((cleanup(end_change), unused)) = pthread_mutex_lock(&changing)

static bool is_granular(size_t bytes)
{
    return bytes % CUSHIM_GRANULE_BYTES == 0;
}

static bool is_range(CUdeviceptr start, size_t bytes)
{
    return bytes && is_granular(start | bytes) && start + bytes > start;
}

/* Pieces of memory */

static struct piece *piece_of(struct cushim_backing *backing)
{
    return (struct piece *)((char *)backing - offsetof(struct piece, backing));
}

const CUmemAllocationProp *cushim_driver_backing_properties(struct cushim_backing *backing)
{
    return &piece_of(backing)->properties;
}

static struct piece *find_piece(CUmemGenericAllocationHandle handle)
{
    struct piece *piece = as_pointer(handle);
    return cushim_api_handle_is(piece, &pieces) && piece->handles ? piece : NULL;
}

static void destroy_if_unused(struct piece *piece)
{
    if (piece->handles || piece->mappings)
        return;
    cushim_backing_destroy(&piece->backing);
    cushim_api_handle_destroy(piece);
}

static bool is_host(CUmemLocationType type)
{
    return type == CU_MEM_LOCATION_TYPE_HOST || type == CU_MEM_LOCATION_TYPE_HOST_NUMA;
}

cudaError_t cushim_cuMemGetAllocationGranularity(size_t *bytes, const CUmemAllocationProp *properties,
                                                 CUmemAllocationGranularity_flags option)
{
    if (!bytes || !properties || (unsigned)option > CU_MEM_ALLOC_GRANULARITY_RECOMMENDED)
        return cudaErrorInvalidValue;
    *bytes = CUSHIM_GRANULE_BYTES;
    return cudaSuccess;
}

static cudaError_t check_properties(const CUmemAllocationProp *properties)
{
    if (!properties || properties->type != CU_MEM_ALLOCATION_TYPE_PINNED ||
        properties->requestedHandleTypes & ~(CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR | CU_MEM_HANDLE_TYPE_FABRIC))
        return cudaErrorInvalidValue;
    CUmemLocation location = properties->location;
    return location.type == CU_MEM_LOCATION_TYPE_DEVICE ? cushim_api_check_ordinal(location.id)
                                                        : cushim_api_require(is_host(location.type));
}

cudaError_t cushim_cuMemCreate(CUmemGenericAllocationHandle *handle, size_t bytes,
                               const CUmemAllocationProp *properties, unsigned long long flags)
{
    cudaError_t err = IF_VALID(handle && is_range(0, bytes) && !flags, check_properties(properties));
    if (err)
        return err;
    CHANGING;
    struct piece *piece = cushim_api_handle_create(&pieces);
    if (!piece)
        return cudaErrorMemoryAllocation;
    bool is_on_host = is_host(properties->location.type);
    piece->backing = (struct cushim_backing){.bytes = bytes,
                                             .device = is_on_host ? 0 : properties->location.id,
                                             .is_on_host = is_on_host,
                                             .is_shareable = properties->requestedHandleTypes &
                                                             CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR};
    if (!cushim_backing_create(&piece->backing, NULL)) {
        cushim_api_handle_destroy(piece);
        return cudaErrorMemoryAllocation;
    }
    piece->properties = *properties;
    piece->handles = 1;
    *handle = (uintptr_t)piece;
    return cudaSuccess;
}

cudaError_t cushim_cuMemRelease(CUmemGenericAllocationHandle handle)
{
    CHANGING;
    struct piece *piece = find_piece(handle);
    if (!piece)
        return cudaErrorInvalidValue;
    piece->handles--;
    destroy_if_unused(piece);
    return cudaSuccess;
}

cudaError_t cushim_cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *handle, void *pointer)
{
    CHANGING;
    struct cushim_virtual found;
    if (!handle || !cushim_virtual_find(pointer, &found) || !found.backing)
        return cudaErrorInvalidValue;
    piece_of(found.backing)->handles++;
    *handle = (uintptr_t)piece_of(found.backing);
    return cudaSuccess;
}

cudaError_t cushim_cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
                                                          CUmemGenericAllocationHandle handle)
{
    CHANGING;
    const struct piece *piece = find_piece(handle);
    if (!properties || !piece)
        return cudaErrorInvalidValue;
    *properties = piece->properties;
    return cudaSuccess;
}

cudaError_t cushim_cuMemExportToShareableHandle(void *shareable, CUmemGenericAllocationHandle handle,
                                                CUmemAllocationHandleType type, unsigned long long flags)
{
    CHANGING;
    const struct piece *piece = find_piece(handle);
    if (!shareable || !piece || flags || !(type & piece->properties.requestedHandleTypes))
        return cudaErrorInvalidValue;
    if (type != CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR)
        return cudaErrorNotSupported;
    *(int *)shareable = cushim_file_duplicate(piece->backing.file);
    return *(int *)shareable < 0 ? cudaErrorOperatingSystem : cudaSuccess;
}

cudaError_t cushim_cuMemImportFromShareableHandle(CUmemGenericAllocationHandle *handle, void *shareable,
                                                  CUmemAllocationHandleType type)
{
    if (!handle || type != CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR)
        return type == CU_MEM_HANDLE_TYPE_FABRIC ? cudaErrorNotSupported : cudaErrorInvalidValue;
    CHANGING;
    struct piece *piece = cushim_api_handle_create(&pieces);
    if (!piece)
        return cudaErrorMemoryAllocation;
    if (!cushim_backing_import(&piece->backing, (int)(intptr_t)shareable)) {
        cushim_api_handle_destroy(piece);
        return cudaErrorUnknown;
    }
    CUmemLocationType place = piece->backing.is_on_host ? CU_MEM_LOCATION_TYPE_HOST_NUMA : CU_MEM_LOCATION_TYPE_DEVICE;
    piece->properties =
        (CUmemAllocationProp){CU_MEM_ALLOCATION_TYPE_PINNED, .location = {place, piece->backing.device}};
    piece->handles = 1;
    *handle = (uintptr_t)piece;
    return cudaSuccess;
}

/* Ranges, which may run over several mappings and reservations */

struct survey {
    bool is_reserved; /* all of it */
    bool cuts_mapping;
    size_t mapped_bytes;
};

/* What holds an address: a mapping, or else one granule, of which `reservation` may be empty too. */
static struct cushim_virtual stretch_at(CUdeviceptr address)
{
    struct cushim_virtual found = {0};
    if (!cushim_virtual_find(as_pointer(address), &found) || !found.backing)
        found.mapping = (struct cushim_reach){address, CUSHIM_GRANULE_BYTES};
    return found;
}

static CUdeviceptr end_of(struct cushim_reach reach)
{
    return reach.start + reach.bytes;
}

#define FOR_EACH_STRETCH(each, from, to)                                                                               \
    for (struct cushim_virtual each = stretch_at(from); (each).mapping.start < (to);                                   \
         (each) = stretch_at(end_of((each).mapping)))

static struct survey survey_range(CUdeviceptr start, size_t bytes)
{
    struct survey survey = {0};
    if (!is_range(start, bytes))
        return survey;
    FOR_EACH_STRETCH (each, start, start + bytes) {
        if (!each.reservation.bytes)
            return survey;
        survey.cuts_mapping |= each.mapping.start < start || end_of(each.mapping) > start + bytes;
        survey.mapped_bytes += each.backing ? each.mapping.bytes : 0;
    }
    survey.is_reserved = true;
    return survey;
}

/* Observers know allocations. To them, each run of mappings that can be read is one, since accesses cross the seams. */

static void withdraw_runs(CUdeviceptr *start, CUdeviceptr *end)
{
    struct cushim_allocation run;
    char *at = as_pointer(*start - 1);
    for (bool is_found = cushim_heap_find(at, &run) || cushim_heap_next(at, &run);
         is_found && (uintptr_t)run.address <= *end; is_found = cushim_heap_next(run.address, &run)) {
        if (!run.is_virtual || run.owner)
            continue;
        *start = smaller(*start, (uintptr_t)run.address);
        *end = larger(*end, (uintptr_t)run.address + run.bytes);
        cushim_heap_free(run.address);
    }
}

static void announce_runs(CUdeviceptr start, CUdeviceptr end)
{
    struct cushim_allocation run = {.is_virtual = true};
    FOR_EACH_STRETCH (each, start, end) {
        if (each.rights.readers && !run.bytes) {
            run.address = as_pointer(each.mapping.start);
            run.kind = each.backing->is_on_host ? CUSHIM_MEMORY_PINNED : CUSHIM_MEMORY_DEVICE;
            run.device = each.backing->device;
        }
        if (each.rights.readers)
            run.bytes += each.mapping.bytes;
        if (run.bytes && (!each.rights.readers || end_of(each.mapping) == end)) {
            cushim_heap_allocate(&run);
            run.bytes = 0;
        }
    }
}

/* Gives each mapping of a range the rights that `named` has in `given`. Queued work first uses those that it loses. */
static cudaError_t change_rights(CUdeviceptr start, size_t bytes, unsigned named, struct cushim_rights given)
{
    bool must_wait = cushim_observers;
    FOR_EACH_STRETCH (each, start, start + bytes)
        must_wait |= named & ((each.rights.readers & ~given.readers) | (each.rights.writers & ~given.writers));
    if (must_wait && cushim_api_thread.in_host_function)
        return cudaErrorNotPermitted;
    for (int device = 0; must_wait && device < cushim_gpu_count(); device++)
        cushim_gpu_wait(device);

    CUdeviceptr observed_start = start, observed_end = start + bytes;
    if (cushim_observers)
        withdraw_runs(&observed_start, &observed_end);
    bool is_changed = true;
    FOR_EACH_STRETCH (each, start, start + bytes) {
        struct cushim_rights rights = {(each.rights.readers & ~named) | given.readers,
                                       (each.rights.writers & ~named) | given.writers};
        if (each.backing)
            is_changed &= cushim_virtual_set_rights(as_pointer(each.mapping.start), rights);
    }
    if (cushim_observers)
        announce_runs(observed_start, observed_end);
    return cushim_api_memory_result(is_changed);
}

/* Reservations */

cudaError_t cushim_cuMemAddressReserve(CUdeviceptr *start, size_t bytes, size_t alignment, CUdeviceptr hint,
                                       unsigned long long flags)
{
    if (!start || !is_range(0, bytes) || !is_granular(hint) || alignment & (alignment - 1) || flags)
        return cudaErrorInvalidValue;
    CHANGING;
    *start = (uintptr_t)cushim_virtual_reserve(bytes, larger(alignment, CUSHIM_GRANULE_BYTES), as_pointer(hint));
    return cushim_api_memory_result(*start);
}

cudaError_t cushim_cuMemAddressFree(CUdeviceptr start, size_t bytes)
{
    CHANGING;
    struct cushim_reach reservation = stretch_at(start).reservation;
    if (!bytes || reservation.start != start || reservation.bytes != bytes || survey_range(start, bytes).mapped_bytes)
        return cudaErrorInvalidValue;
    cushim_virtual_unreserve(as_pointer(start));
    return cudaSuccess;
}

/* Mappings */

cudaError_t cushim_cuMemMap(CUdeviceptr start, size_t bytes, size_t offset, CUmemGenericAllocationHandle handle,
                            unsigned long long flags)
{
    CHANGING;
    struct piece *piece = find_piece(handle);
    if (!piece || !bytes || flags)
        return cudaErrorInvalidValue;
    if (offset || bytes != piece->backing.bytes)
        return cudaErrorNotSupported;
    struct survey survey = survey_range(start, bytes);
    if (!survey.is_reserved || survey.mapped_bytes)
        return cudaErrorInvalidValue;
    if (!cushim_virtual_map(as_pointer(start), &piece->backing))
        return cudaErrorMemoryAllocation;
    piece->mappings++;
    return cudaSuccess;
}

cudaError_t cushim_cuMemUnmap(CUdeviceptr start, size_t bytes)
{
    CHANGING;
    struct survey survey = survey_range(start, bytes);
    cudaError_t err = IF_VALID(survey.is_reserved && !survey.cuts_mapping,
                               change_rights(start, bytes, UINT_MAX, (struct cushim_rights){0}));
    if (err)
        return err;
    FOR_EACH_STRETCH (each, start, start + bytes) {
        if (!each.backing)
            continue;
        cushim_virtual_unmap(as_pointer(each.mapping.start));
        piece_of(each.backing)->mappings--;
        destroy_if_unused(piece_of(each.backing));
    }
    return cudaSuccess;
}

/* Rights */

/* Negative if it is no location. */
static int bit_of(const CUmemLocation *location)
{
    if (is_host(location->type))
        return CUSHIM_HOST_RIGHTS_BIT;
    return location->type == CU_MEM_LOCATION_TYPE_DEVICE && location->id < cushim_gpu_count() ? location->id : -1;
}

CUmemAccess_flags cushim_driver_access_flags(struct cushim_rights rights, int bit)
{
    if (rights.writers >> bit & 1)
        return CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
    return rights.readers >> bit & 1 ? CU_MEM_ACCESS_FLAGS_PROT_READ : CU_MEM_ACCESS_FLAGS_PROT_NONE;
}

cudaError_t cushim_cuMemSetAccess(CUdeviceptr start, size_t bytes, const CUmemAccessDesc *accesses, size_t count)
{
    CHANGING;
    struct survey survey = survey_range(start, bytes);
    if (!accesses || !count || !survey.is_reserved || survey.cuts_mapping || survey.mapped_bytes != bytes)
        return cudaErrorInvalidValue;
    unsigned named = 0;
    struct cushim_rights given = {0};
    for (const CUmemAccessDesc *access = accesses; access < accesses + count; access++) {
        int bit = bit_of(&access->location);
        bool writes = access->flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE,
             reads = writes || access->flags == CU_MEM_ACCESS_FLAGS_PROT_READ;
        if (bit < 0 || (access->flags && !reads))
            return cudaErrorInvalidValue;
        named |= 1U << bit;
        given.readers |= (unsigned)reads << bit;
        given.writers |= (unsigned)writes << bit;
    }
    FOR_EACH_STRETCH (each, start, start + bytes)
        if (named >> CUSHIM_HOST_RIGHTS_BIT && !each.backing->is_on_host)
            return cudaErrorNotSupported;
    return change_rights(start, bytes, named, given);
}

cudaError_t cushim_cuMemGetAccess(unsigned long long *flags, const CUmemLocation *location, CUdeviceptr address)
{
    struct cushim_virtual found = stretch_at(address);
    struct cushim_allocation plain;
    if (!flags || !location || bit_of(location) < 0)
        return cudaErrorInvalidValue;
    if (found.backing)
        *flags = cushim_driver_access_flags(found.rights, bit_of(location));
    else if (cushim_heap_find(as_pointer(address), &plain))
        *flags = plain.device == bit_of(location) ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : CU_MEM_ACCESS_FLAGS_PROT_NONE;
    else
        return cudaErrorInvalidValue;
    return cudaSuccess;
}
