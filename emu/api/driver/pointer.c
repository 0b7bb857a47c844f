/* pointer.c: what the driver says of a pointer. */
#include "emu/api/driver/driver.h"
#include "emu/api/driver/virtual_memory.h"
#include "emu/api/memory.h"
#include "emu/api/memory_pool.h"
#include "emu/support/arithmetic.h"

#include <string.h>

enum { ATTRIBUTE_COUNT = CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE + 1 };

/* The attributes whose answers take 8 bytes; the others take 4. */
static const bool is_wide[ATTRIBUTE_COUNT] = {
    [CU_POINTER_ATTRIBUTE_CONTEXT] = true,
    [CU_POINTER_ATTRIBUTE_DEVICE_POINTER] = true,
    [CU_POINTER_ATTRIBUTE_HOST_POINTER] = true,
    [CU_POINTER_ATTRIBUTE_BUFFER_ID] = true,
    [CU_POINTER_ATTRIBUTE_RANGE_START_ADDR] = true,
    [CU_POINTER_ATTRIBUTE_RANGE_SIZE] = true,
    [CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES] = true,
    [CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE] = true,
    [CU_POINTER_ATTRIBUTE_MAPPING_SIZE] = true,
    [CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR] = true,
    [CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID] = true,
};

#define OF(attribute) values[CU_POINTER_ATTRIBUTE_##attribute]

/* Buffers' numbers are serials, which are apart for each kind of memory, or a variable's address. */
#define VIRTUAL_BUFFERS (UINT64_C(1) << 62)

static void set_range(uint64_t *values, const void *start, size_t bytes, uint64_t buffer)
{
    OF(RANGE_START_ADDR) = (uintptr_t)start;
    OF(RANGE_SIZE) = bytes;
    OF(MAPPING_BASE_ADDR) = (uintptr_t)start - (uintptr_t)start % CUSHIM_GRANULE_BYTES;
    OF(MAPPING_SIZE) = round_up((uintptr_t)start + bytes, CUSHIM_GRANULE_BYTES) - OF(MAPPING_BASE_ADDR);
    OF(BUFFER_ID) = OF(MEMORY_BLOCK_ID) = buffer;
}

static void describe_virtual(uint64_t *values, const struct cushim_virtual *reserved)
{
    set_range(values, as_pointer(reserved->mapping.start), reserved->mapping.bytes,
              reserved->backing ? VIRTUAL_BUFFERS + reserved->serial : 0);
    OF(RANGE_START_ADDR) = reserved->reservation.start;
    OF(RANGE_SIZE) = reserved->reservation.bytes;
    OF(ACCESS_FLAGS) = cushim_driver_access_flags(reserved->rights, cushim_api_thread.device);
    if (reserved->backing)
        OF(ALLOWED_HANDLE_TYPES) = cushim_driver_backing_properties(reserved->backing)->requestedHandleTypes;
    if (!OF(ACCESS_FLAGS))
        OF(DEVICE_POINTER) = 0;
}

static void describe_allocation(uint64_t *values, const struct cushim_allocation *allocation)
{
    set_range(values, allocation->address, allocation->bytes, allocation->serial);
    OF(CONTEXT) = (uintptr_t)allocation->context;
    OF(SYNC_MEMOPS) |= allocation->is_marked;
    OF(IS_LEGACY_CUDA_IPC_CAPABLE) = allocation->kind == CUSHIM_MEMORY_DEVICE && allocation->flags == CUSHIM_API_PLAIN;
    if (allocation->flags == CUSHIM_API_POOLED)
        OF(MEMPOOL_HANDLE) = (uintptr_t)cushim_api_pool_of(allocation);
    if (allocation->is_read_only)
        OF(ACCESS_FLAGS) = CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READ;
}

static void describe(uint64_t values[ATTRIBUTE_COUNT], CUdeviceptr address)
{
    struct cushim_api_place place = cushim_api_place_of(as_pointer(address));
    memset(values, 0, ATTRIBUTE_COUNT * sizeof *values);
    OF(DEVICE_ORDINAL) = (uint64_t)place.device;
    OF(HOST_POINTER) = place.type == cudaMemoryTypeDevice ? 0 : address;
    if (place.type != cudaMemoryTypeUnregistered) {
        OF(MEMORY_TYPE) = place.type == cudaMemoryTypeHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
        OF(IS_MANAGED) = OF(SYNC_MEMOPS) = place.type == cudaMemoryTypeManaged;
        OF(DEVICE_POINTER) = address;
        OF(MAPPED) = true;
        OF(ACCESS_FLAGS) = CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE;
    }
    struct cushim_virtual reserved;
    struct cushim_allocation allocation;
    const struct cushim_variable *variable;
    if (cushim_virtual_find(as_pointer(address), &reserved)) {
        describe_virtual(values, &reserved);
    } else if (cushim_heap_find(as_pointer(address), &allocation)) {
        describe_allocation(values, &allocation);
    } else if ((variable = cushim_variable_by_address(as_pointer(address)))) {
        set_range(values, variable->address, variable->size, (uintptr_t)variable->address);
        OF(CONTEXT) = (uintptr_t)cushim_api_thread.context;
    }
}

static bool is_attribute(CUpointer_attribute attribute)
{
    return attribute > 0 && (int)attribute < ATTRIBUTE_COUNT && attribute != CU_POINTER_ATTRIBUTE_P2P_TOKENS;
}

static void store(void *answer, const uint64_t *values, CUpointer_attribute attribute)
{
    memcpy(answer, &values[attribute], is_wide[attribute] ? sizeof(uint64_t) : sizeof(uint32_t));
}

cudaError_t cushim_cuPointerGetAttribute(void *answer, CUpointer_attribute attribute, CUdeviceptr address)
{
    uint64_t values[ATTRIBUTE_COUNT];
    describe(values, address);
    bool is_pointer =
        attribute == CU_POINTER_ATTRIBUTE_DEVICE_POINTER || attribute == CU_POINTER_ATTRIBUTE_HOST_POINTER;
    if (!answer || !is_attribute(attribute) || !OF(MAPPED) || (is_pointer && !values[attribute]))
        return cudaErrorInvalidValue;
    store(answer, values, attribute);
    return cudaSuccess;
}

/* This one takes any pointer, and leaves the range as it is where there is none. */
cudaError_t cushim_cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **answers,
                                          CUdeviceptr address)
{
    if (!count || !attributes || !answers)
        return cudaErrorInvalidValue;
    uint64_t values[ATTRIBUTE_COUNT];
    describe(values, address);
    for (unsigned i = 0; i < count; i++) {
        if (!answers[i] || !is_attribute(attributes[i]))
            return cudaErrorInvalidValue;
        if (OF(RANGE_SIZE) || (attributes[i] != CU_POINTER_ATTRIBUTE_RANGE_START_ADDR &&
                               attributes[i] != CU_POINTER_ATTRIBUTE_RANGE_SIZE))
            store(answers[i], values, attributes[i]);
    }
    return cudaSuccess;
}

cudaError_t cushim_cuPointerSetAttribute(const void *value, CUpointer_attribute attribute, CUdeviceptr address)
{
    struct cushim_api_place place = cushim_api_place_of(as_pointer(address));
    if (!value || attribute != CU_POINTER_ATTRIBUTE_SYNC_MEMOPS || place.type == cudaMemoryTypeUnregistered)
        return cudaErrorInvalidValue;
    if (place.in_mapping)
        return cudaErrorNotSupported;
    cushim_heap_mark(as_pointer(address), *(const unsigned char *)value);
    return cudaSuccess;
}

cudaError_t cushim_cuMemGetAddressRange_v2(CUdeviceptr *start, size_t *bytes, CUdeviceptr address)
{
    if (!start && !bytes)
        return cudaSuccess;
    cudaError_t err = cushim_api_enter(NULL);
    if (err)
        return err;
    uint64_t values[ATTRIBUTE_COUNT];
    describe(values, address);
    if (!OF(DEVICE_POINTER))
        return cudaErrorSymbolNotFound;
    /* A reservation may hold several mappings, and a mapping several allocations. */
    if (start)
        *start = larger(OF(RANGE_START_ADDR), OF(MAPPING_BASE_ADDR));
    if (bytes)
        *bytes = smaller(OF(RANGE_SIZE), OF(MAPPING_SIZE));
    return cudaSuccess;
}
