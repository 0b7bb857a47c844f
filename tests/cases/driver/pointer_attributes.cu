// Every attribute of every kind of pointer, asked for singly and together, and how many bytes each answer takes.
// flags: -lcuda
#include "parts/show.h"
#include <initializer_list>

static CUcontext context;
static CUmemoryPool pool;

static void print(int attribute, CUresult result, const unsigned char *answer, CUdeviceptr start) {
    int bytes = 16;
    while (bytes && answer[bytes - 1] == 0xa5) bytes--;
    unsigned long long value = 0;
    memcpy(&value, answer, bytes < 8 ? bytes : 8);
    if (result) printf(" error %d", result);
    else if (!value) printf(" 0");
    else if (attribute == CU_POINTER_ATTRIBUTE_BUFFER_ID) printf(" some");
    else if (value == (size_t)context) printf(" context");
    else if (value == (size_t)pool) printf(" pool");
    else if (value - start < 1 << 24) printf(" start+%llu", value - start);
    else printf(" %lld", value);
    if (!result) printf("/%d", bytes);
}

static void describe(const char *what, CUdeviceptr start) {
    for (int together = 0; together < 2; together++) {
        printf("%s:", what);
        for (int number : {1, 2, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 16, 17}) {
            CUpointer_attribute attribute = CUpointer_attribute(number);
            alignas(8) unsigned char answer[16];
            void *answers[] = {memset(answer, 0xa5, sizeof answer)};
            CUresult result = together ? cuPointerGetAttributes(1, &attribute, answers, start + 8)
                                       : cuPointerGetAttribute(answer, attribute, start + 8);
            printf(" [%d]", number);
            print(number, result, answer, start);
        }
        printf("\n");
    }
}

int main() {
    CUdeviceptr device, managed, pooled, reserved;
    CUmemGenericAllocationHandle piece;
    const CUmemAllocationProp kind = {CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    const CUmemAccessDesc access = {kind.location, CU_MEM_ACCESS_FLAGS_PROT_READ};
    const size_t page = 2 << 20;
    alignas(4096) static char own[4096], plain[4096];
    void *pinned;
    unsigned value = 1;
    context = start();
    cuDeviceGetDefaultMemPool(&pool, 0);
    cuMemAlloc(&device, 100), describe("device", device);
    cuMemAllocHost(&pinned, 100), describe("pinned", (CUdeviceptr)pinned);
    cuMemHostRegister(own, sizeof own, 0), describe("registered", (CUdeviceptr)own);
    cuMemAllocManaged(&managed, 100, CU_MEM_ATTACH_GLOBAL), describe("managed", managed);
    cuMemAllocAsync(&pooled, 100, nullptr), describe("pooled", pooled);
    describe("plain", (CUdeviceptr)plain);
    cuMemAddressReserve(&reserved, 2 * page, 0, 0, 0), describe("reserved", reserved);
    cuMemCreate(&piece, page, &kind, 0), cuMemMap(reserved, page, 0, piece, 0), describe("mapped", reserved);
    cuMemSetAccess(reserved, page, &access, 1), describe("readable", reserved);

    SHOW(cuPointerSetAttribute(&value, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, device + 8));
    value = 0;
    SHOW(cuPointerGetAttribute(&value, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, device)), VALUE(value);
    SHOW(cuPointerSetAttribute(&value, CU_POINTER_ATTRIBUTE_IS_MANAGED, device));
    SHOW(cuPointerSetAttribute(&value, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, (CUdeviceptr)plain));
    SHOW(cuPointerSetAttribute(&value, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, reserved));
    SHOW(cuPointerGetAttribute(&value, CUpointer_attribute(99), device));
    SHOW(cuPointerGetAttribute(nullptr, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, device));
    SHOW(cuPointerGetAttribute(&value, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 0));
    SHOW(cuPointerGetAttributes(0, nullptr, nullptr, device));
    cuMemUnmap(reserved, page), cuMemRelease(piece), cuMemAddressFree(reserved, 2 * page);
    cuMemFree(device), cuMemFreeHost(pinned), cuMemFree(managed), cuMemFree(pooled), cuMemHostUnregister(own);
}
