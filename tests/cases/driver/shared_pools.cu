// A pool goes to another process as a file descriptor, and then each of its allocations as a few bytes.
// flags: -lcuda
#include "parts/show.h"
#include <fcntl.h>
#include <initializer_list>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

const cudaMemAllocationHandleType as_file = cudaMemHandleTypePosixFileDescriptor;
cudaMemLocation device = {cudaMemLocationTypeDevice, 0};

__global__ void add(unsigned *word, unsigned amount) { *word += amount; }

static unsigned value_at(unsigned *word) { return word_at((CUdeviceptr)word); }

static int import(long file, int letters) {
    cudaMemPoolPtrExportData data[3], nonsense = {};
    cudaMemPool_t pool, plain;
    cudaMemAccessFlags access;
    cudaPointerAttributes attributes;
    unsigned *words[2], *unused;
    if (read(letters, data, sizeof data) != sizeof data) return 1;
    SHOW(cudaMemPoolImportFromShareableHandle(&pool, (void *)file, as_file, 0));
    close(file);
    cudaMemPoolGetAccess(&access, pool, &device), cudaDeviceGetDefaultMemPool(&plain, 0);
    VALUE(access);
    cudaMemAccessDesc granted = {device, cudaMemAccessFlagsProtReadWrite};
    SHOW(cudaMemPoolSetAccess(pool, &granted, 1));
    SHOW(cudaMallocFromPoolAsync((void **)&unused, 4, pool, 0));
    SHOW(cudaDeviceSetMemPool(0, pool));
    SHOW(cudaMemPoolExportToShareableHandle(&letters, pool, as_file, 0));
    SHOW(cudaMemPoolImportPointer((void **)&unused, plain, &data[0]));
    SHOW(cudaMemPoolImportPointer((void **)&unused, pool, &nonsense));
    SHOW(cudaMemPoolImportPointer((void **)&unused, pool, &data[2]));
    for (int i = 0; i < 2; i++) {
        SHOW(cudaMemPoolImportPointer((void **)&words[i], pool, &data[i]));
        VALUE(value_at(words[i]));
        add<<<1, 1>>>(words[i], 20);
    }
    cudaPointerGetAttributes(&attributes, words[0]);
    VALUE(attributes.type);
    SHOW(cudaMemPoolExportPointer(&nonsense, words[0]));
    SHOW(cudaFreeAsync(words[0], 0));
    SHOW(cudaFree(words[1]));
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaMemPoolDestroy(pool));
    return 0;
}

int main(int argc, char **argv) {
    start();
    if (argc > 1) return import(atol(argv[1]), 0);

    cudaMemPoolProps properties = {cudaMemAllocationTypePinned, as_file, device};
    cudaMemPool_t pool, other, plain, unused;
    cudaMemPoolPtrExportData data[3];
    unsigned *words[3], *unshared;
    int file = -1, other_file, letters[2];
    SHOW(cudaMemPoolCreate(&pool, &properties));
    cudaMemPoolCreate(&other, &properties), cudaDeviceGetDefaultMemPool(&plain, 0);
    SHOW(cudaMemPoolExportToShareableHandle(&file, plain, as_file, 0));
    SHOW(cudaMemPoolExportToShareableHandle(&file, pool, cudaMemHandleTypeNone, 0));
    SHOW(cudaMemPoolExportToShareableHandle(&file, pool, as_file, 1));
    SHOW(cudaMemPoolExportToShareableHandle(nullptr, pool, as_file, 0));
    cudaMallocAsync(&words[0], 4, pool, 0), cudaMallocAsync(&words[2], 4, other, 0), cudaMallocAsync(&unshared, 4, 0);
    SHOW(cudaMemPoolExportPointer(&data[0], words[0]));
    SHOW(cudaMemPoolExportToShareableHandle(&file, pool, as_file, 0));
    cudaMemPoolExportToShareableHandle(&other_file, other, as_file, 0);
    cudaMallocAsync(&words[1], 3 << 20, pool, 0);
    SHOW(cudaMemPoolExportPointer(&data[0], unshared));
    SHOW(cudaMemPoolExportPointer(&data[0], words[1] + 1));
    SHOW(cudaMemPoolExportPointer(nullptr, words[0]));
    SHOW(cudaMemPoolImportFromShareableHandle(&unused, (void *)(long)open("/dev/null", O_RDWR), as_file, 0));
    SHOW(cudaMemPoolImportFromShareableHandle(&unused, (void *)(long)file, cudaMemHandleTypeNone, 0));
    for (int i = 0; i < 3; i++) {
        cuMemsetD32((CUdeviceptr)words[i], i + 1, 1);
        SHOW(cudaMemPoolExportPointer(&data[i], words[i]));
    }
    cudaDeviceSynchronize();

    char number[16];
    snprintf(number, sizeof number, "%d", file);
    if (pipe(letters) || write(letters[1], data, sizeof data) != sizeof data) return 1;
    fcntl(file, F_SETFD, 0);
    if (!fork()) dup2(letters[0], 0), _exit(execl("/proc/self/exe", argv[0], number, nullptr));
    int status;
    wait(&status);
    printf("it ended with %d, and left %u and %u\n", status, value_at(words[0]), value_at(words[1]));
    for (unsigned *word : {words[0], words[1], words[2], unshared}) SHOW(cudaFreeAsync(word, 0));
    SHOW(cudaMemPoolDestroy(pool));
    SHOW(cudaDeviceSynchronize());
}
