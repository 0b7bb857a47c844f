"""Lockstep against plain CUDA semantics, in kernels that the simd engine must not leave to fibers."""

from harness import ENGINES, Folder, main, require, test

MAIN = """
int main() {
    int host[8], *memory;
    cudaMalloc(&memory, sizeof host);
    cudaMemset(memory, 0, sizeof host);
    LAUNCH;
    if (cudaMemcpy(host, memory, sizeof host, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
    for (int i = 0; i < 4; i++) printf("%d ", host[i]);
}
"""


def check(folder: Folder, kernel: str, launch: str, expected: str) -> None:
    require("simd" in ENGINES, "built without LLVM")
    folder.write("a.cu", "#include <cstdio>\n" + kernel + MAIN.replace("LAUNCH", launch))
    said = folder.run("cushim-cc", "--backend=emu", "--verbose", "a.cu", "-o", "a").stderr
    assert "runs as simd" in said, said
    for fibers in "01":
        folder.prints(expected + " ", "env", f"CUSHIM_FIBERS={fibers}", "./a")


@test
def locals_rotate_in_a_loop_with_a_lock_and_a_barrier(folder: Folder) -> None:
    kernel = """
__global__ void rotate(int *out, int *lock, int rounds) {
    int older = threadIdx.x, old = 100 + threadIdx.x, now = 200 + threadIdx.x, seen = 0;
    for (int round = 0; round < rounds; round++) {
        __syncthreads();
        while (atomicCAS(lock, 0, 1)) {}
        atomicExch(lock, 0);
        seen = seen * 3 + older;
        int first = older;
        older = old;
        old = now;
        now = first;
        __syncthreads();
    }
    if (threadIdx.x % 16 == 1)
        out[threadIdx.x / 16] = seen + 7 * older + 11 * old + 13 * now;
}
"""
    check(folder, kernel, "rotate<<<1, 64>>>(memory, memory + 4, 5)", "7452 9884 12316 14748")


@test
def warps_wait_for_one_another_behind_two_sites_of_a_barrier(folder: Folder) -> None:
    kernel = """
__global__ void handshake(int *out, volatile int *flags) {
    if (threadIdx.x < 32) {
        __syncthreads();
        flags[0] = 5;
        while (!flags[1]) {}
        out[0] = flags[1];
    } else {
        __syncthreads();
        while (!flags[0]) {}
        flags[1] = flags[0] + 1;
        __syncwarp();
        while (!flags[1]) {}
        out[1] = flags[0];
    }
}
"""
    check(folder, kernel, "handshake<<<1, 64>>>(memory, memory + 2)", "6 5 5 6")


@test
def lanes_that_branch_on_a_locked_read_meet_from_both_arms(folder: Folder) -> None:
    kernel = """
__global__ void count_odd(int *out, int *lock, int *tickets) {
    while (atomicCAS(lock, 0, 1)) {}
    __threadfence();
    int ticket = *tickets;
    *tickets = ticket + 1;
    __threadfence();
    atomicExch(lock, 0);
    if (ticket & 1)
        atomicAdd(&out[0], __popc(__ballot_sync(~0u, 1)));
    else
        atomicSub(&out[1], __popc(__ballot_sync(~0u, 0)));
    __syncthreads();
    if (ticket % 4 == 0)
        atomicAdd(&out[2], __reduce_add_sync(~0u, 1000));
    else
        atomicMax(&out[3], __reduce_add_sync(~0u, ticket));
}
"""
    check(folder, kernel, "count_odd<<<1, 32>>>(memory, memory + 4, memory + 5)", "256 -256 67072 8384")


@test
def gathers_follow_pointers_that_were_moved_far_back(folder: Folder) -> None:
    kernel = """
__global__ void shuffle_about(int *out, unsigned first, unsigned long long far, unsigned step) {
    __shared__ int tile[64];
    int own[8];
    unsigned t = threadIdx.x;
    int *by_position = tile - far, *own_by_position = own - first;
    by_position[far + t * step % 64] = t;
    for (unsigned i = 0; i < 8; i++)
        own_by_position[first + (i + t) * step % 8] = i;
    __syncthreads();
    if (t % 8 == 3)
        out[t / 8] = 100 * by_position[far + t * t * step % 64] + own_by_position[first + t / 8] +
                     10000 * (tile - first)[first + t + 1];
}
"""
    check(
        folder, kernel, "shuffle_about<<<1, 64>>>(memory, 3000000000u, 50000000000ull, 5)", "520905 285702 44107 442504"
    )


@test
def a_few_lanes_store_to_the_very_end_of_shared_memory(folder: Folder) -> None:
    kernel = """
__global__ void fill_end(int *out, int count) {
    extern __shared__ int words[];
    char *bytes = (char *)words;
    int t = threadIdx.x;
    if (t < 4)
        words[count - 4 + t] = t + 1;
    __syncthreads();
    if (t < 2)
        words[count - 3 + 2 * t] += 10;
    __syncthreads();
    if (t < 3)
        bytes[4 * count - 3 + t] = 1;
    __syncthreads();
    if (t < 4)
        out[t] = words[count - 4 + t];
}
"""
    check(folder, kernel, "fill_end<<<1, 32, 8192>>>(memory, 2048)", "1 12 3 16843022")


@test
def lanes_that_a_mask_names_may_exit_but_not_wait_elsewhere(folder: Folder) -> None:
    require("simd" in ENGINES, "needs LLVM")
    # A GPU hangs when the others stay, so there is no output to record.
    source = """#include <cstdio>
#include <cstdlib>
__global__ void shuffle(int *out, int some, bool others_leave) {
    int value = threadIdx.x;
    if (threadIdx.x % 32 < some)
        value += __shfl_down_sync(~0u, value, 1);
    else if (others_leave)
        return;
    __syncthreads();
    out[threadIdx.x] = value;
}
__global__ void sync_in_loop(int *out, int some, bool others_leave) {
    for (int round = 0; round < 3; round++) {
        if (round == 2 && threadIdx.x >= 32 + some && others_leave)
            return;
        if (round == 2 && threadIdx.x < 32 + some)
            __syncwarp();
        __syncthreads();
        out[threadIdx.x] = round;
    }
}
__global__ void two_sites(int *out, int some, bool others_leave) {
    int lane = threadIdx.x % 32;
    if (lane < some / 2)
        out[threadIdx.x] = __shfl_xor_sync(~0u, lane, 1);
    else if (lane < some)
        out[threadIdx.x] = 1 + __shfl_xor_sync(~0u, 2 * lane, 2);
    else if (others_leave)
        return;
    __syncthreads();
}
__global__ void two_kinds(int *out, int some, bool others_leave) {
    if (threadIdx.x < some)
        out[threadIdx.x] = __shfl_down_sync(~0u, some, 1);
    else
        out[threadIdx.x] = __ballot_sync(others_leave ? ~0u << some : ~0u, threadIdx.x & 1);
}
int main(int, char **argv) {
    int *out, kernel = atoi(argv[1]), others_leave = atoi(argv[2]);
    cudaMalloc(&out, 256);
    if (kernel == 0) shuffle<<<2, 60>>>(out, 16, others_leave);
    if (kernel == 1) sync_in_loop<<<2, 64>>>(out, 16, others_leave);
    if (kernel == 2) two_sites<<<2, 64>>>(out, 16, others_leave);
    if (kernel == 3) two_kinds<<<2, 32>>>(out, 16, others_leave);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
"""
    folder.write("a.cu", source)
    assert "on fibers" not in folder.run("cushim-cc", "--backend=emu", "--verbose", "a.cu").stderr
    for folder.environment["CUSHIM_FIBERS"] in "01":
        for kernel in "0123":
            folder.prints("cudaSuccess\n", "./a.out", kernel, "1")
            said = folder.prints("cudaErrorLaunchFailure\n", "./a.out", kernel, "0").stderr
            assert said.startswith("a.cu:") and "deadlock" in said, said


@test
def named_barriers_fail_alike_on_both_engines(folder: Folder) -> None:
    source = r"""#include <cstdio>
#include <cstdlib>
#define SYNC(id, threads) asm volatile("barrier.sync %0, %1;" ::"r"(id), "r"(threads) : "memory")
__global__ void too_few(int *out, int wrong) { SYNC(1, 64 + 32 * wrong); }
__global__ void two_ids(int *out, int wrong) {
    if (threadIdx.x < 32) SYNC(wrong, 64);
    else __syncthreads();
}
__global__ void ids_in_a_warp(int *out, int wrong) { SYNC(1 + (threadIdx.x % 32 > 4 && wrong), 64); }
__global__ void no_such_id(int *out, int wrong) { SYNC(1 + 99 * wrong, 64); }
__global__ void one_leaves(int *out, int wrong) {
    if (threadIdx.x >= 20) return;
    SYNC(2, 64 * wrong);
}
__global__ void shuffle_before(int *out, int wrong) {
    if (threadIdx.x < 16) out[threadIdx.x] = __shfl_xor_sync(wrong ? ~0u : 0xffff, wrong, 1);
    SYNC(1, 64);
}
__global__ void two_sites(int *out, int wrong) {
    if (threadIdx.x % 2) { SYNC(1, 64); out[threadIdx.x] = 1; }
    else SYNC(1 + wrong, 64);
}
int main(int, char **argv) {
    int *out, kernel = atoi(argv[1]), wrong = atoi(argv[2]);
    cudaMalloc(&out, 256);
    if (kernel == 0) too_few<<<1, 64>>>(out, wrong);
    if (kernel == 1) two_ids<<<1, 64>>>(out, wrong);
    if (kernel == 2) ids_in_a_warp<<<1, 64>>>(out, wrong);
    if (kernel == 3) no_such_id<<<1, 64>>>(out, wrong);
    if (kernel == 4) one_leaves<<<1, 64>>>(out, wrong);
    if (kernel == 5) shuffle_before<<<1, 64>>>(out, wrong);
    if (kernel == 6) two_sites<<<1, 64>>>(out, wrong);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
"""
    reports = [
        "a.cu:4: error: deadlock: barrier 1 waits for more threads than are left",
        "a.cu:6: error: deadlock: barrier 1 cannot finish while thread [32,0,0] waits at barrier 0 (a.cu:7)",
        "a.cu:9: error: deadlock: barrier 1 cannot finish while thread [5,0,0] waits at barrier 2 (a.cu:9)",
        "a.cu:10: error: there is no barrier 100",
        "a.cu:13: error: deadlock: barrier 2 waits for more threads than are left",
        "a.cu:16: error: deadlock: ",
        ": error: deadlock: ",
    ]
    folder.write("a.cu", source)
    folder.run("cushim-cc", "--backend=emu", "a.cu")
    for folder.environment["CUSHIM_FIBERS"] in "01":
        folder.environment["CUSHIM_WARN_FIBERS"] = "1" if folder.environment["CUSHIM_FIBERS"] == "0" else "0"
        for kernel, report in enumerate(reports):
            assert not folder.prints("cudaSuccess\n", "./a.out", str(kernel), "0").stderr
            error = "cudaErrorLaunchFailure\n" if "deadlock" in report else "cudaErrorIllegalInstruction\n"
            said = folder.prints(error, "./a.out", str(kernel), "1").stderr
            assert report in said, said


main()
