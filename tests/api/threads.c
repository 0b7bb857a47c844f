/* threads.c: many host threads use the API at once, from plain C; and a million launches leave memory flat.
 *
 * The kernel is described by hand, so that all of the program can be built with a sanitizer. */
#include "emu/abi/abi.h"
#include "tests/api/expect.h"

#include <pthread.h>
#include <stdbool.h>
#include <sys/resource.h>

enum { THREADS = 6, ROUNDS = 150, LANES = 4 };

struct add_parameters {
    int *cell;
    int amount;
};

static void run_add(const void *parameters)
{
    const struct add_parameters *add = parameters;
    __atomic_fetch_add(add->cell, add->amount, __ATOMIC_RELAXED);
}

static const struct cushim_parameter add_layout[] = {{0, sizeof(int *)}, {sizeof(int *), sizeof(int)}};
static const struct cushim_kernel add_kernel = {
    .name = "add",
    .handle = add_layout,
    .run_thread = run_add,
    .parameters = add_layout,
    .parameter_count = 2,
    .parameter_bytes = sizeof(struct add_parameters),
};
static const struct cushim_module module = {.abi_version = CUSHIM_ABI_VERSION,
                                            .kernel_count = 1,
                                            .kernels = &add_kernel,
                                            .source = __FILE__,
                                            .cpu_features = ""};

static int *shared_total;
static cudaStream_t shared_stream;
static cudaEvent_t shared_event;
static cudaGraphExec_t shared_exec;
static cudaGraphNode_t shared_node;

static void add(int *cell, int amount, cudaStream_t stream)
{
    void *arguments[] = {&cell, &amount};
    SUCCEEDS(cudaLaunchKernel(add_kernel.handle, (dim3){2, 1, 1}, (dim3){LANES / 2, 1, 1}, arguments, 0, stream));
}

static int read_cell(const int *cell, cudaStream_t stream)
{
    int value = -1;
    SUCCEEDS(cudaMemcpyAsync(&value, cell, sizeof value, cudaMemcpyDeviceToHost, stream));
    SUCCEEDS(cudaStreamSynchronize(stream));
    return value;
}

static void count_call(void *calls)
{
    ++*(int *)calls;
}

static void use_own_stream(int round)
{
    cudaStream_t stream;
    cudaEvent_t event;
    int *cell;
    int calls = 0;
    SUCCEEDS(cudaStreamCreateWithFlags(&stream, round % 2 ? cudaStreamNonBlocking : cudaStreamDefault));
    SUCCEEDS(cudaEventCreate(&event));
    SUCCEEDS(cudaMallocAsync((void **)&cell, sizeof *cell, stream));
    SUCCEEDS(cudaMemcpyAsync(cell, &round, sizeof round, cudaMemcpyHostToDevice, stream));
    add(cell, 1, stream);
    SUCCEEDS(cudaLaunchHostFunc(stream, count_call, &calls));
    SUCCEEDS(cudaEventRecord(event, stream));
    SUCCEEDS(cudaStreamWaitEvent(cudaStreamPerThread, event, 0));
    SUCCEEDS(cudaEventDestroy(event));
    SUCCEEDS(cudaStreamDestroy(stream));
    add(cell, 10, cudaStreamPerThread);
    EXPECT(read_cell(cell, cudaStreamPerThread), round + 11 * LANES);
    EXPECT(calls, 1);
    SUCCEEDS(cudaFreeAsync(cell, cudaStreamPerThread));
}

static cudaGraph_t capture_add(int *cell, int amount)
{
    cudaStream_t stream;
    cudaGraph_t graph;
    SUCCEEDS(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    SUCCEEDS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    add(cell, amount, stream);
    SUCCEEDS(cudaStreamEndCapture(stream, &graph));
    SUCCEEDS(cudaStreamDestroy(stream));
    return graph;
}

static void use_own_graph(int round)
{
    int *cell;
    cudaGraphExec_t exec;
    SUCCEEDS(cudaMalloc((void **)&cell, sizeof *cell));
    SUCCEEDS(cudaMemset(cell, 0, sizeof *cell));
    cudaGraph_t graph = capture_add(cell, round);
    SUCCEEDS(cudaGraphInstantiate(&exec, graph, 0));
    SUCCEEDS(cudaGraphDestroy(graph));
    SUCCEEDS(cudaGraphLaunch(exec, cudaStreamPerThread));
    SUCCEEDS(cudaGraphLaunch(exec, NULL));
    SUCCEEDS(cudaGraphExecDestroy(exec));
    EXPECT(read_cell(cell, NULL), 2 * round * LANES);
    SUCCEEDS(cudaFree(cell));
}

/* Adds 2 for each lane. */
static void use_shared_objects(int round)
{
    SUCCEEDS(cudaFuncSetAttribute(add_kernel.handle, cudaFuncAttributeMaxDynamicSharedMemorySize, round));
    add(shared_total, 1, shared_stream);
    SUCCEEDS(cudaEventRecord(shared_event, shared_stream));
    SUCCEEDS(cudaGraphNodeSetEnabled(shared_exec, shared_node, true));
    SUCCEEDS(cudaGraphLaunch(shared_exec, cudaStreamPerThread));
    SUCCEEDS(cudaEventSynchronize(shared_event));
}

static void *work(void *unused)
{
    for (int round = 0; round < ROUNDS; round++) {
        use_own_stream(round);
        use_own_graph(round);
        use_shared_objects(round);
    }
    SUCCEEDS(cudaGetLastError());
    return unused;
}

static void test_threads(void)
{
    SUCCEEDS(cudaStreamCreate(&shared_stream));
    SUCCEEDS(cudaEventCreate(&shared_event));
    cudaGraph_t graph = capture_add(shared_total, 1);
    SUCCEEDS(cudaGraphGetNodes(graph, &shared_node, &(size_t){1}));
    SUCCEEDS(cudaGraphInstantiate(&shared_exec, graph, 0));
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        EXPECT(pthread_create(&threads[i], NULL, work, NULL), 0);
    for (int i = 0; i < THREADS; i++)
        EXPECT(pthread_join(threads[i], NULL), 0);
    EXPECT(read_cell(shared_total, NULL), 2 * LANES * ROUNDS * THREADS);
}

/* A GPU's driver crashes on these. */
static void test_stale_handles(void)
{
    SUCCEEDS(cudaStreamDestroy(shared_stream));
    SUCCEEDS(cudaGraphExecDestroy(shared_exec));
    SUCCEEDS(cudaDeviceReset());
    EXPECT(cudaStreamSynchronize(shared_stream), cudaErrorInvalidResourceHandle);
    EXPECT(cudaStreamDestroy(shared_stream), cudaErrorInvalidResourceHandle);
    EXPECT(cudaEventRecord(shared_event, NULL), cudaErrorInvalidResourceHandle);
    EXPECT(cudaGraphLaunch(shared_exec, NULL), cudaErrorInvalidValue);
}

static long peak_kib_after_launches(int launches)
{
    for (int i = 0; i < launches; i++) {
        add(shared_total, 1, i % 1024 ? NULL : shared_stream);
        if (i % 16 == 0)
            SUCCEEDS(cudaEventRecord(shared_event, NULL));
    }
    SUCCEEDS(cudaDeviceSynchronize());
    struct rusage usage;
    EXPECT(getrusage(RUSAGE_SELF, &usage), 0);
    return usage.ru_maxrss;
}

static void test_flat_memory(void)
{
    enum { WARM_UP = 100000, LAUNCHES = 1000000, SLACK_KIB = 8192 };
    SUCCEEDS(cudaMemset(shared_total, 0, sizeof *shared_total));
    long before = peak_kib_after_launches(WARM_UP);
    long growth = peak_kib_after_launches(LAUNCHES) - before;
    EXPECT(read_cell(shared_total, NULL), (WARM_UP + LAUNCHES) * LANES);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) /* which keep what is freed */
    EXPECT(growth > SLACK_KIB ? growth : 0, 0);
#endif
    printf("%d launches raised the peak by %ld KiB\n", LAUNCHES, growth);
}

int main(void)
{
    cushim_module_load(&module);
    SUCCEEDS(cudaMalloc((void **)&shared_total, sizeof *shared_total));
    test_threads();
    test_flat_memory();
    test_stale_handles();
    return 0;
}
