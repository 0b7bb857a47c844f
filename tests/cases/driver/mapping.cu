// Reserving, creating, mapping and granting access: what is refused, and what copies may do with each right.
// flags: -lcuda
#include "parts/show.h"

__global__ void add_one(unsigned *words, size_t far) { words[0] += 1, words[far] += 1; }

int main() {
    const size_t page = 2 << 20;
    const CUmemAllocationProp kind = {CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    const CUmemAccessDesc none = {kind.location, CU_MEM_ACCESS_FLAGS_PROT_NONE}, read = {kind.location, CU_MEM_ACCESS_FLAGS_PROT_READ},
                          both = {kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemAllocationProp changed;
    CUmemAccessDesc odd;
    CUmemGenericAllocationHandle one, two, other;
    CUdeviceptr base, next, plain;
    unsigned long long rights;
    size_t size;
    unsigned word;
    start();
    cuMemAlloc(&plain, page);
    SHOW(cuMemAddressReserve(&base, 0, 0, 0, 0));
    SHOW(cuMemAddressReserve(&base, 100, 0, 0, 0));
    SHOW(cuMemAddressReserve(&base, 4096, 0, 0, 0));
    SHOW(cuMemAddressReserve(&base, page, 3, 0, 0));
    SHOW(cuMemAddressReserve(&base, page, 0, 0, 1));
    SHOW(cuMemAddressReserve(&base, page, 0, 100, 0));
    SHOW(cuMemAddressReserve(&base, size_t(1) << 60, 0, 0, 0));
    SHOW(cuMemAddressReserve(&base, size_t(32) << 30, 1 << 30, 0, 0)), VALUE(base % (1 << 30));
    SHOW(cuMemAddressFree(base, page));
    SHOW(cuMemAddressFree(base + page, page));
    SHOW(cuMemAddressFree(base, size_t(32) << 30));
    SHOW(cuMemAddressFree(plain, page));
    SHOW(cuMemAddressReserve(&base, 16 * page, 0, 0, 0));
    SHOW(cuMemAddressReserve(&next, 16 * page, 0, base, 0)), VALUE(next == base);
    cuMemAddressFree(next, 16 * page), cuMemAddressFree(base, 16 * page), next = base;
    SHOW(cuMemAddressReserve(&base, 16 * page, 0, next, 0)), VALUE(next == base);

#define WITH(change) (changed = kind, changed.change, printf("%s: ", #change), SHOW(cuMemCreate(&other, page, &changed, 0)), \
                      SHOW(cuMemGetAllocationGranularity(&size, &changed, CU_MEM_ALLOC_GRANULARITY_MINIMUM)))
    WITH(type = CU_MEM_ALLOCATION_TYPE_INVALID);
    WITH(type = CU_MEM_ALLOCATION_TYPE_MANAGED);
    WITH(location.type = CU_MEM_LOCATION_TYPE_INVALID);
    WITH(location.id = 99);
    WITH(requestedHandleTypes = CU_MEM_HANDLE_TYPE_WIN32);
    WITH(requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
    SHOW(cuMemGetAllocationPropertiesFromHandle(&changed, other)), VALUE(changed.requestedHandleTypes);
    cuMemRelease(other);
    SHOW(cuMemGetAllocationGranularity(&size, &kind, CUmemAllocationGranularity_flags(2)));
    SHOW(cuMemCreate(&one, 0, &kind, 0));
    SHOW(cuMemCreate(&one, page, &kind, 1));
    SHOW(cuMemCreate(&one, size_t(1) << 42, &kind, 0));
    SHOW(cuMemRelease(0));
    cuMemCreate(&one, page, &kind, 0), cuMemCreate(&two, 2 * page, &kind, 0);

    SHOW(cuMemMap(base, 2 * page, 0, one, 0));
    SHOW(cuMemMap(base, page, 0, two, 0));
    SHOW(cuMemUnmap(base, page));
    SHOW(cuMemMap(base, page, page, two, 0));
    SHOW(cuMemMap(base, 0, 0, one, 0));
    SHOW(cuMemMap(base, 4096, 0, one, 0));
    SHOW(cuMemMap(base, page, 0, one, 1));
    SHOW(cuMemMap(base, page, 0, 0, 0));
    SHOW(cuMemMap(plain, page, 0, one, 0));
    SHOW(cuMemMap(base, 2 * page, 0, two, 0));
    SHOW(cuMemMap(base + 2 * page, page, 0, one, 0));
    SHOW(cuMemcpyDtoH(&word, base, 4));
    SHOW(cuMemsetD32(base, 1, 1));
    SHOW(cuMemGetAddressRange(&next, &size, base + 2 * page + 4));
    SHOW(cuMemFree(base));
    SHOW(cuMemGetAccess(&rights, &kind.location, base + 3 * page));
    SHOW(cuMemGetAccess(&rights, &kind.location, plain));
    SHOW(cuMemSetAccess(plain, page, &both, 1));
    SHOW(cuMemSetAccess(base, page, &both, 1));
    SHOW(cuMemSetAccess(base + page, 2 * page, &both, 1));
    SHOW(cuMemSetAccess(base, 2 * page, &both, 0));
    odd = both, odd.location.id = 99, SHOW(cuMemSetAccess(base, 2 * page, &odd, 1));
    odd = both, odd.flags = CUmemAccess_flags(2), SHOW(cuMemSetAccess(base, 2 * page, &odd, 1));
    odd = both, odd.location.type = CU_MEM_LOCATION_TYPE_HOST_NUMA, SHOW(cuMemSetAccess(base, 2 * page, &odd, 1));
    SHOW(cuMemSetAccess(base, 3 * page, &both, 1));
    SHOW(cuMemGetAddressRange(&next, &size, base + 2 * page + 4)), VALUE((next - base) / page), VALUE(size / page);
    SHOW(cuMemsetD32(base, 7, 3 * page / 4));
    SHOW(cuMemsetD32(base, 7, 3 * page / 4 + 1));
    add_one<<<1, 1>>>((unsigned *)base, 2 * page / 4);
    SHOW(cuMemcpyDtoD(plain, base + 2 * page - 4, 8)), VALUE(word_at(plain)), VALUE(word_at(plain + 4));
    SHOW(cuMemSetAccess(base + 2 * page, page, &read, 1));
    SHOW(cuMemGetAccess(&rights, &kind.location, base + 2 * page + 4)), VALUE(rights);
    VALUE(word_at(base + 2 * page));
    SHOW(cuMemSetAccess(base + 2 * page, page, &none, 1));
    SHOW(cuMemcpyDtoH(&word, base + 2 * page, 4));
    SHOW(cuMemRetainAllocationHandle(&other, (void *)plain));
    SHOW(cuMemUnmap(base, page));
    SHOW(cuMemUnmap(base + page, 2 * page));
    SHOW(cuMemUnmap(base + 8 * page, page));
    SHOW(cuMemUnmap(plain, page));
    SHOW(cuMemUnmap(base, 0));
    SHOW(cuMemUnmap(base, 4 * page));
    SHOW(cuMemUnmap(base, 3 * page));

    // The host's own memory can be mapped too, and mappings belong to no context.
    changed = kind, changed.location.type = CU_MEM_LOCATION_TYPE_HOST_NUMA;
    odd = both, odd.location = changed.location;
    SHOW(cuMemCreate(&other, page, &changed, 0));
    SHOW(cuMemMap(base + 4 * page, page, 0, other, 0));
    SHOW(cuMemSetAccess(base + 4 * page, page, &both, 1));
    CUresult granted = cuMemSetAccess(base + 4 * page, page, &odd, 1);
    SHOW(granted);
    if (!granted) *(unsigned *)(base + 4 * page) = 77;
    SHOW(cuPointerGetAttribute(&word, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, base + 4 * page)), VALUE(word);
    cuMemMap(base, page, 0, one, 0), cuMemSetAccess(base, page, &both, 1);
    cuMemFree(plain);
    SHOW(cudaDeviceReset());
    start();
    VALUE(word_at(base)), VALUE(word_at(base + 4 * page));
    cuMemUnmap(base, page), cuMemUnmap(base + 4 * page, page);
    SHOW(cuMemRelease(one)), SHOW(cuMemRelease(two)), SHOW(cuMemRelease(other));
    SHOW(cuMemAddressFree(base, 16 * page));
}
