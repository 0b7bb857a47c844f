// A kernel faults on virtual memory that is not mapped, or for which it lacks the right. Each try has a process of its own.
// flags: -lcuda
#include "parts/show.h"
#include <sys/wait.h>
#include <unistd.h>

__global__ void touch(volatile unsigned *word, bool writes) {
    if (writes) *word = 1;
    else if (*word == 12345) printf("a surprise\n");
}

static void attempt(const char *what, CUmemAccess_flags rights, size_t pages_on, bool writes, bool unmaps = false) {
    fflush(stdout);
    if (fork()) return (void)wait(nullptr);
    const size_t page = 2 << 20;
    const CUmemAllocationProp kind = {CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    const CUmemAccessDesc access = {kind.location, rights};
    CUmemGenericAllocationHandle piece;
    CUdeviceptr base;
    start();
    cuMemAddressReserve(&base, 4 * page, 0, 0, 0), cuMemCreate(&piece, page, &kind, 0), cuMemMap(base, page, 0, piece, 0);
    if (rights) cuMemSetAccess(base, page, &access, 1);
    if (unmaps) cuMemUnmap(base, page);
    touch<<<1, 1>>>((unsigned *)(base + pages_on * page), writes);
    printf("%s -> %s\n", what, name(cuCtxSynchronize()));
    fflush(stdout);
    _exit(0);
}

int main() {
    attempt("reading with no rights", CU_MEM_ACCESS_FLAGS_PROT_NONE, 0, false);
    attempt("reading what is read-only", CU_MEM_ACCESS_FLAGS_PROT_READ, 0, false);
    attempt("writing what is read-only", CU_MEM_ACCESS_FLAGS_PROT_READ, 0, true);
    attempt("writing with the right", CU_MEM_ACCESS_FLAGS_PROT_READWRITE, 0, true);
    attempt("reading past the mapping", CU_MEM_ACCESS_FLAGS_PROT_READWRITE, 1, false);
    attempt("reading once it is unmapped", CU_MEM_ACCESS_FLAGS_PROT_READWRITE, 0, false, true);
}
