// Three devices of 64 MiB: each has its own memory, variables, streams and faults, and they reach each other's memory.
#include "expect.h"

#include <thread>

constexpr int devices = 3;
constexpr size_t mib = 1 << 20;

__device__ int variable = 5;

__global__ void add_variable(int *cell)
{
    *cell += variable;
}
__global__ void fail()
{
    __trap();
}

int *cells[devices];
cudaStream_t streams[devices];

int read_cell(const int *cell)
{
    int value = -1;
    SUCCEEDS(cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDefault));
    return value;
}

// Leaves 10, 20 and 30 in the variable and in the cells.
void set_up_each_from_its_own_thread()
{
    std::thread threads[devices];
    for (int device = 0; device < devices; device++)
        threads[device] = std::thread([device] {
            int value = 10 * (device + 1);
            SUCCEEDS(cudaSetDevice(device));
            SUCCEEDS(cudaStreamCreate(&streams[device]));
            SUCCEEDS(cudaMalloc(&cells[device], sizeof(int)));
            SUCCEEDS(cudaMemset(cells[device], 0, sizeof(int)));
            SUCCEEDS(cudaMemcpyToSymbol(variable, &value, sizeof value));
            add_variable<<<1, 1, 0, streams[device]>>>(cells[device]);
        });
    for (int device = 0; device < devices; device++) {
        threads[device].join();
        cudaPointerAttributes attributes;
        SUCCEEDS(cudaPointerGetAttributes(&attributes, cells[device]));
        EXPECT(attributes.device, device);
        EXPECT(read_cell(cells[device]), 10 * (device + 1));
    }
}

void test_identity()
{
    int count, found;
    char bus[16];
    SUCCEEDS(cudaGetDeviceCount(&count));
    EXPECT(count, devices);
    SUCCEEDS(cudaDeviceGetPCIBusId(bus, sizeof bus, 2));
    SUCCEEDS(cudaDeviceGetByPCIBusId(&found, bus));
    EXPECT(found, 2);
}

void test_capacity()
{
    void *first, *second;
    size_t free_bytes, total;
    SUCCEEDS(cudaMalloc(&first, 40 * mib));
    SUCCEEDS(cudaMemGetInfo(&free_bytes, &total));
    EXPECT(total, 64 * mib);
    EXPECT(free_bytes / mib, 23);
    EXPECT(cudaMalloc(&second, 40 * mib), cudaErrorMemoryAllocation);
    SUCCEEDS(cudaSetDevice(1));
    SUCCEEDS(cudaMalloc(&second, 40 * mib));
    SUCCEEDS(cudaSetDevice(0));
    SUCCEEDS(cudaFree(first));
    SUCCEEDS(cudaFree(second));
    // The host runs ahead of the frees, yet each allocation fits in stream order.
    for (int round = 0; round < 8; round++) {
        SUCCEEDS(cudaMallocAsync(&first, 40 * mib, streams[0]));
        SUCCEEDS(cudaMemsetAsync(first, round, 40 * mib, streams[0]));
        SUCCEEDS(cudaFreeAsync(first, streams[0]));
    }
    EXPECT(cudaGetLastError(), cudaErrorMemoryAllocation);
}

void test_peers()
{
    int can_access;
    SUCCEEDS(cudaDeviceCanAccessPeer(&can_access, 0, 1));
    EXPECT(can_access, 1);
    SUCCEEDS(cudaDeviceEnablePeerAccess(1, 0));
    EXPECT(cudaDeviceEnablePeerAccess(1, 0), cudaErrorPeerAccessAlreadyEnabled);
    add_variable<<<1, 1>>>(cells[1]);
    SUCCEEDS(cudaMemcpyPeer(cells[2], 2, cells[1], 1, sizeof(int)));
    EXPECT(read_cell(cells[2]), 20 + 10);
    SUCCEEDS(cudaDeviceDisablePeerAccess(1));
    EXPECT(cudaDeviceDisablePeerAccess(1), cudaErrorPeerAccessNotEnabled);

    cudaEvent_t event;
    SUCCEEDS(cudaEventCreate(&event));
    EXPECT(cudaEventRecord(event, streams[1]), cudaErrorInvalidResourceHandle);
    add_variable<<<1, 1, 0, streams[1]>>>(cells[1]);
    EXPECT(cudaGetLastError(), cudaErrorInvalidResourceHandle);
}

// Passes a cell round the devices, each of which adds its own variable.
void pass_round(cudaEvent_t *events)
{
    for (int device = 0; device < devices; device++) {
        int next = (device + 1) % devices;
        SUCCEEDS(cudaSetDevice(device));
        add_variable<<<1, 1, 0, streams[device]>>>(cells[device]);
        SUCCEEDS(cudaMemcpyPeerAsync(cells[next], next, cells[device], device, sizeof(int), streams[device]));
        SUCCEEDS(cudaEventRecord(events[device], streams[device]));
        SUCCEEDS(cudaStreamWaitEvent(streams[next], events[device]));
    }
    SUCCEEDS(cudaSetDevice(0));
}

void test_ring_and_its_graph()
{
    cudaEvent_t events[devices];
    for (int device = devices - 1; device >= 0; device--) {
        SUCCEEDS(cudaSetDevice(device));
        SUCCEEDS(cudaEventCreate(&events[device]));
    }
    SUCCEEDS(cudaMemset(cells[0], 0, sizeof(int)));
    pass_round(events);
    EXPECT(read_cell(cells[0]), 60);

    cudaGraph_t graph;
    cudaGraphExec_t exec;
    SUCCEEDS(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal));
    pass_round(events);
    SUCCEEDS(cudaStreamEndCapture(streams[0], &graph));
    SUCCEEDS(cudaGraphInstantiate(&exec, graph));
    for (int round = 0; round < 10; round++)
        SUCCEEDS(cudaGraphLaunch(exec, streams[0]));
    EXPECT(read_cell(cells[0]), 11 * 60);
}

void test_faults_and_resets_stay_on_their_device()
{
    int value;
    SUCCEEDS(cudaSetDevice(2));
    fail<<<1, 1>>>();
    EXPECT(cudaDeviceSynchronize(), cudaErrorLaunchFailure);
    SUCCEEDS(cudaSetDevice(1));
    SUCCEEDS(cudaDeviceReset());
    SUCCEEDS(cudaMemcpyFromSymbol(&value, variable, sizeof value));
    EXPECT(value, 5);
    SUCCEEDS(cudaSetDevice(0));
    add_variable<<<1, 1, 0, streams[0]>>>(cells[0]);
    EXPECT(read_cell(cells[0]), 11 * 60 + 10);
    SUCCEEDS(cudaFree(cells[0]));
}

int main()
{
    test_identity();
    set_up_each_from_its_own_thread();
    test_capacity();
    test_peers();
    test_ring_and_its_graph();
    test_faults_and_resets_stay_on_their_device();
}
