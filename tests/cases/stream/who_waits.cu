// Which calls return while a host function holds their stream, and which wait for it.
#include <atomic>
#include <chrono>
#include <cstdio>
#include <thread>

std::atomic<bool> released, timed_out;

void hold(void *) {
    for (int i = 0; i < 300 && !released; i++) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    timed_out = !released;
}

#define HELD(stream, call)                                                                 \
    released = timed_out = false, cudaLaunchHostFunc(stream, hold, nullptr), call;         \
    printf("%s: %s\n", #call, timed_out ? "waits" : "returns"), released = true, cudaDeviceSynchronize()

int main() {
    static char pageable[64];
    char *device, *pinned, *managed, *spare;
    cudaMalloc(&device, 64);
    cudaMallocHost(&pinned, 64);
    cudaMallocManaged(&managed, 64);
    cudaMemset(device, 0, 64);
    cudaMemcpy(device, device + 8, 8, cudaMemcpyDeviceToDevice);
    cudaMemcpy(device, pageable, 8, cudaMemcpyHostToDevice);
    cudaStream_t side;
    cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
    HELD(0, cudaMemcpy(device, pinned, 8, cudaMemcpyHostToDevice));
    HELD(0, cudaMemcpy(pageable, device, 8, cudaMemcpyDeviceToHost));
    HELD(0, cudaMemcpy(device, device + 8, 8, cudaMemcpyDeviceToDevice));
    HELD(0, cudaMemcpyAsync(device, pageable, 8, cudaMemcpyHostToDevice));
    HELD(0, cudaMemcpyAsync(pageable, device, 8, cudaMemcpyDeviceToHost));
    HELD(0, cudaMemcpyAsync(pinned, device, 8, cudaMemcpyDeviceToHost));
    HELD(0, cudaMemset(device, 0, 8));
    HELD(0, cudaMemset(pinned, 0, 8));
    HELD(side, cudaMemcpy(pageable, device, 8, cudaMemcpyDeviceToHost));
    HELD(side, cudaMalloc(&spare, 64));
    HELD(side, cudaFree(spare));
    HELD(side, cudaFree(nullptr));
    HELD(side, cudaFreeHost(pinned));
    HELD(side, cudaStreamDestroy(side));
}
