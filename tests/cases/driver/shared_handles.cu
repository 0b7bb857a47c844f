// Virtual memory goes to another process as a file descriptor, and lasts while anyone holds it.
// flags: -lcuda
#include "parts/show.h"
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

const size_t page = 2 << 20;
const CUmemAllocationHandleType as_file = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
const CUmemAllocationProp shareable = {CU_MEM_ALLOCATION_TYPE_PINNED, as_file, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};

__global__ void add(unsigned *word, unsigned amount) { *word += amount; }

static void say(const char *what, CUresult result) { printf("%s -> %s\n", what, name(result)); }

static CUdeviceptr last_word_of(CUmemGenericAllocationHandle piece) {
    const CUmemAccessDesc access = {shareable.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUdeviceptr base;
    cuMemAddressReserve(&base, 2 * page, 0, 0, 0);
    say("map", cuMemMap(base, 2 * page, 0, piece, 0));
    cuMemSetAccess(base, 2 * page, &access, 1);
    return base + 2 * page - sizeof(unsigned);
}

static unsigned value_at(CUdeviceptr word) {
    unsigned value = 0;
    cuMemcpyDtoH(&value, word, sizeof value);
    return value;
}

static CUmemGenericAllocationHandle import(long file) {
    CUmemGenericAllocationHandle piece = 0;
    CUmemAllocationProp properties = {};
    say("import", cuMemImportFromShareableHandle(&piece, (void *)file, as_file));
    cuMemGetAllocationPropertiesFromHandle(&properties, piece);
    printf("type %d, handles %d, location %d:%d\n", properties.type, properties.requestedHandleTypes,
           properties.location.type, properties.location.id);
    return piece;
}

int main(int argc, char **argv) {
    start();
    if (argc > 1) {
        CUdeviceptr word = last_word_of(import(atol(argv[1])));
        printf("the other process sees %u\n", value_at(word));
        add<<<1, 1>>>((unsigned *)word, 20);
        return cuCtxSynchronize();
    }

    CUmemAllocationProp plain = shareable;
    plain.requestedHandleTypes = CU_MEM_HANDLE_TYPE_NONE;
    CUmemGenericAllocationHandle piece, unshared, unused;
    cuMemCreate(&piece, 2 * page, &shareable, 0), cuMemCreate(&unshared, page, &plain, 0);
    int file = -1;
    say("export what did not ask for it", cuMemExportToShareableHandle(&file, unshared, as_file, 0));
    say("export as no type", cuMemExportToShareableHandle(&file, piece, CU_MEM_HANDLE_TYPE_NONE, 0));
    say("export for Windows", cuMemExportToShareableHandle(&file, piece, CU_MEM_HANDLE_TYPE_WIN32, 0));
    say("export with flags", cuMemExportToShareableHandle(&file, piece, as_file, 1));
    say("export to nowhere", cuMemExportToShareableHandle(nullptr, piece, as_file, 0));
    say("export", cuMemExportToShareableHandle(&file, piece, as_file, 0));
    printf("closed on exec: %d\n", fcntl(file, F_GETFD) & FD_CLOEXEC);
    say("import as no type", cuMemImportFromShareableHandle(&unused, (void *)(long)file, CU_MEM_HANDLE_TYPE_NONE));
    say("import to nowhere", cuMemImportFromShareableHandle(nullptr, (void *)(long)file, as_file));
    say("import another file", cuMemImportFromShareableHandle(&unused, (void *)(long)open("/dev/null", O_RDWR), as_file));
    say("import a closed file", cuMemImportFromShareableHandle(&unused, (void *)900L, as_file));

    CUdeviceptr word = last_word_of(piece);
    cuMemsetD32(word, 1, 1), cuCtxSynchronize();
    char number[16];
    snprintf(number, sizeof number, "%d", file);
    fcntl(file, F_SETFD, 0);
    fflush(stdout);
    if (!fork()) _exit(execl("/proc/self/exe", argv[0], number, nullptr));
    int status;
    wait(&status);
    printf("it ended with %d, and left %u\n", status, value_at(word));

    cuMemUnmap(word + sizeof(unsigned) - 2 * page, 2 * page), cuMemRelease(piece);
    piece = import(file);
    close(file);
    printf("the descriptor alone kept %u\n", value_at(last_word_of(piece)));
    say("export what was imported", cuMemExportToShareableHandle(&file, piece, as_file, 0));
}
