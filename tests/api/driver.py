"""What no single GPU's output can stand for: the driver with several devices, with threads, and under the tools."""

from harness import ENGINES, Folder, main, require, test

COMMON = """\
#include <cassert>
#include <cstdio>
#include <cuda.h>
#define OK(call) assert((call) == CUDA_SUCCESS)
const size_t page = 2 << 20;
__global__ void bump(unsigned *words, size_t far) { words[0]++, words[far]++; }

/* Maps a page of a device's memory, which that device may use. */
void grow(CUdeviceptr at, int device)
{
    CUmemAllocationProp kind = {CU_MEM_ALLOCATION_TYPE_PINNED, {}, {CU_MEM_LOCATION_TYPE_DEVICE, device}};
    CUmemAccessDesc access = {kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle piece;
    OK(cuMemCreate(&piece, page, &kind, 0));
    OK(cuMemMap(at, page, 0, piece, 0));
    OK(cuMemRelease(piece));
    OK(cuMemSetAccess(at, page, &access, 1));
}
"""
TWO_DEVICES = """\
int main()
{
    CUcontext contexts[2];
    CUdeviceptr base;
    size_t before, after, total;
    int device;
    OK(cuInit(0));
    for (int i = 0; i < 2; i++)
        OK(cuCtxCreate(&contexts[i], nullptr, 0, i));
    cudaGetDevice(&device);
    cuMemGetInfo(&before, &total);
    OK(cuMemAddressReserve(&base, 2 * page, 0, 0, 0));
    grow(base, 1);
    cuMemGetInfo(&after, &total);
    bump<<<1, 1>>>((unsigned *)base, 1);
    printf("device %d, pages %zu, %d", device, (before - after) / page, cuCtxSynchronize());
    OK(cuCtxPopCurrent(nullptr));
    CUmemAccessDesc access = {{CU_MEM_LOCATION_TYPE_DEVICE, 0}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    for (int i = 0; i < 2; i++, access.flags = CU_MEM_ACCESS_FLAGS_PROT_READ) {
        OK(cuMemSetAccess(base, page, &access, 1));
        bump<<<1, 1>>>((unsigned *)base, 1);
        printf(" %d", cuCtxSynchronize());
    }
    unsigned word;
    OK(cuCtxSetCurrent(contexts[1]));
    OK(cuMemcpyDtoH(&word, base, 4));
    printf(", word %u\\n", word);
}
"""
GROWING = """\
int main()
{
    CUdeviceptr base;
    unsigned word;
    cudaFree(nullptr);
    OK(cuMemAddressReserve(&base, 4 * page, 0, 0, 0));
    for (size_t i = 0; i < 3; i++) {
        grow(base + i * page, 0);
        bump<<<1, 1>>>((unsigned *)base, (i + 1) * page / 4 - PAST);
    }
    OK(cuMemcpyDtoH(&word, base, 4));
    printf("%u\\n", word);
    OK(cuMemUnmap(base, 3 * page));
}
"""
THREADS = """\
#include <thread>
#include <vector>
const char ptx[] = ".version 8.0\\n.target sm_80\\n.address_size 64\\n.global .u32 count;\\n"
                   ".entry bump() { red.global.add.u32 [count], 1; }";

void work(CUlibrary library)
{
    for (int round = 0; round < 20; round++) {
        CUcontext context;
        CUkernel kernel;
        CUdeviceptr count, memory;
        unsigned word;
        OK(cuCtxCreate(&context, nullptr, 0, 0));
        OK(cuMemAlloc(&memory, 4 * page));
        OK(cuLibraryGetKernel(&kernel, library, "bump"));
        OK(cuLaunchKernel((CUfunction)kernel, 3, 1, 1, 32, 1, 1, 0, nullptr, nullptr, nullptr));
        OK(cuLibraryGetGlobal(&count, nullptr, library, "count"));
        OK(cuMemcpyDtoD(memory, count, 4));
        OK(cuMemcpyDtoH(&word, memory, 4));
        assert(word == 96);
        OK(cuCtxDestroy(context));
    }
}

int main()
{
    CUlibrary library;
    OK(cuInit(0));
    OK(cuLibraryLoadData(&library, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0));
    std::vector<std::thread> threads;
    for (int i = 0; i < 4; i++)
        threads.emplace_back(work, library);
    for (std::thread &thread : threads)
        thread.join();
    puts("done");
}
"""
CORNERS = """\
#include <thread>
const char ptx[] = ".version 8.0\\n.target sm_80\\n.address_size 64\\n.global .u32 count;\\n"
                   ".entry bump() .reqntid 32, 2 { red.global.add.u32 [count], 1; }";

int main()
{
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    std::thread([&] {
        CUmodule module;
        CUfunction function, other;
        CUdeviceptr count;
        unsigned word;
        int most;
        cudaStreamSynchronize(stream);
        OK(cuModuleLoadData(&module, ptx));
        OK(cuModuleGetFunction(&function, module, "bump"));
        OK(cuModuleGetGlobal(&count, nullptr, module, "count"));
        OK(cuFuncGetAttribute(&most, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
        OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
        OK(cuMemcpyDtoH(&word, count, 4));
        printf("%u %d %d\\n", word, most, cuKernelGetFunction(&other, (CUkernel)function));
    }).join();
}
"""
OWNERS = """\
const char ptx[] = ".version 8.0\\n.target sm_80\\n.address_size 64\\n.global .u32 count;\\n"
                   ".entry idle() { red.global.add.u32 [count], 1; }";
__global__ void await(volatile int *flag) { while (!*flag) continue; }

int main()
{
    CUcontext first, second, far;
    CUmodule module;
    CUfunction idle;
    CUdeviceptr memory;
    int *flag, most;
    OK(cuInit(0));
    OK(cuCtxCreate(&far, nullptr, 0, 1));
    OK(cuModuleLoadData(&module, ptx));
    OK(cuModuleGetFunction(&idle, module, "idle"));
    OK(cuCtxCreate(&first, nullptr, 0, 0));
    OK(cuFuncSetAttribute(idle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 60000));
    printf("%s\\n", cudaGetErrorName(cudaLaunchKernel((void *)idle, 1, 1, nullptr)));

    OK(cuMemHostAlloc((void **)&flag, 4, CU_MEMHOSTALLOC_PORTABLE));
    *flag = 0;
    await<<<1, 1>>>(flag);
    OK(cuCtxCreate(&second, nullptr, 0, 0));
    OK(cuMemAlloc(&memory, 4));
    OK(cuMemFree(memory));
    OK(cuCtxDestroy(second));
    *flag = 1;
    OK(cuCtxSynchronize());

    cudaMemPool_t pool;
    cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtNone};
    cudaDeviceGetDefaultMemPool(&pool, 0);
    assert(cudaMemPoolSetAccess(pool, &access, 1) == cudaErrorInvalidDevice);

    OK(cuCtxSetCurrent(far));
    OK(cuFuncGetAttribute(&most, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, idle));
    CUlibrary library;
    CUkernel kernel;
    OK(cuLibraryLoadData(&library, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0));
    OK(cuLibraryGetKernel(&kernel, library, "idle"));
    for (int bytes = 50000; bytes <= 70000; bytes += 10000) {
        if (bytes == 60000)
            OK(cuCtxCreate(&second, nullptr, 0, 1));
        OK(cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes, kernel, 1));
        OK(cuLaunchKernel((CUfunction)kernel, 1, 1, 1, 1, 1, 1, bytes, nullptr, nullptr, nullptr));
    }

    int count = 0;
    while (cuCtxCreate(&second, nullptr, 0, 1) == CUDA_SUCCESS)
        count++;
    printf("%d %d\\n", most, count > 200);
}
"""


def build(folder: Folder, text: str, *options: str) -> None:
    require("fiber" in ENGINES, "needs LLVM")
    folder.write("program.cu", COMMON + text)
    folder.run("cushim-cc", "--backend=emu", *options, "program.cu", "-lcuda")


@test
def each_device_has_its_own_rights_to_virtual_memory(folder: Folder) -> None:
    build(folder, TWO_DEVICES)
    folder.environment["CUSHIM_DEVICES"] = "2"
    assert "without that right" in folder.prints("device 1, pages 1, 0 0 700, word 2\n", "./a.out").stderr


@test
def a_growing_mapping_is_recorded_and_verified(folder: Folder) -> None:
    build(folder, GROWING, "-DPAST=1")
    folder.prints("3\n", "cushim", "record", "-o", "run.trace", "--", "./a.out")
    assert "3 launches, 0 differ" in folder.run("cushim", "verify", "run.trace", "--", "./a.out").stdout


@test
def the_checker_follows_a_growing_mapping(folder: Folder) -> None:
    build(folder, GROWING, "-DPAST=0", "--check")
    said = folder.attempt("./a.out").stderr
    assert f"out-of-bounds: 4-byte read at offset {2 << 20} of" in said, said


@test
def threads_make_and_destroy_contexts_side_by_side(folder: Folder) -> None:
    build(folder, THREADS)
    folder.environment["CUSHIM_MEMORY"] = "64M"
    folder.prints("done\n", "./a.out")


@test
def a_stream_brings_a_context_and_one_thread_means_the_required_block(folder: Folder) -> None:
    build(folder, CORNERS)
    folder.prints("64 1024 400\n", "./a.out")


@test
def contexts_keep_their_functions_and_free_without_waiting_for_others(folder: Folder) -> None:
    build(folder, OWNERS)
    folder.environment["CUSHIM_DEVICES"] = "2"
    folder.prints("cudaErrorInvalidResourceHandle\n60000 1\n", "timeout", "60", "./a.out")


main()
