/* growth.c: streams, graphs and host threads in such numbers that a quadratic cost would take hours.
 *
 * An argument divides the numbers, for measuring. */
#include "tests/api/expect.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>

enum { MOST = 200000, MOST_THREADS = 2000, ROUNDS_PER_THREAD = 50 };

static int count = MOST, thread_count = MOST_THREADS;
static unsigned char *cells;
static cudaStream_t streams[MOST];
static cudaGraphNode_t nodes[MOST];
static sem_t gate;

static void pass_gate(void *unused)
{
    (void)unused;
    sem_wait(&gate);
}

/* Returns an event that stays unreached until the gate is posted. */
static cudaEvent_t close_gate(void)
{
    cudaStream_t stream;
    cudaEvent_t event;
    SUCCEEDS(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    SUCCEEDS(cudaEventCreate(&event));
    SUCCEEDS(cudaLaunchHostFunc(stream, pass_gate, NULL));
    SUCCEEDS(cudaEventRecord(event, stream));
    SUCCEEDS(cudaStreamDestroy(stream));
    return event;
}

static void expect_cells(int cell_count, int value)
{
    SUCCEEDS(cudaDeviceSynchronize());
    for (int i = 0; i < cell_count; i++)
        EXPECT(cells[i], value);
}

static void streams_wait_on_one_event(void)
{
    cudaEvent_t event = close_gate();
    for (int i = 0; i < count; i++) {
        SUCCEEDS(cudaStreamWaitEvent(streams[i], event, 0));
        SUCCEEDS(cudaMemsetAsync(&cells[i], 1, 1, streams[i]));
        EXPECT(cudaStreamQuery(streams[i]), cudaErrorNotReady);
    }
    sem_post(&gate);
    expect_cells(count, 1);
}

static void each_stream_waits_on_the_next(void)
{
    cudaEvent_t event = close_gate();
    for (int i = count - 1; i >= 0; i--) {
        SUCCEEDS(cudaStreamWaitEvent(streams[i], event, 0));
        SUCCEEDS(cudaMemcpyAsync(&cells[i], &cells[i + 1], 1, cudaMemcpyDeviceToDevice, streams[i]));
        SUCCEEDS(cudaEventRecord(event, streams[i]));
    }
    cells[count] = 2;
    sem_post(&gate);
    SUCCEEDS(cudaStreamSynchronize(streams[0]));
    expect_cells(count, 2);
}

static void a_capture_joins_every_stream(void)
{
    cudaEvent_t fork, join;
    SUCCEEDS(cudaEventCreate(&fork));
    SUCCEEDS(cudaEventCreate(&join));
    SUCCEEDS(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    SUCCEEDS(cudaEventRecord(fork, cudaStreamPerThread));
    for (int i = 0; i < count; i++) {
        SUCCEEDS(cudaStreamWaitEvent(streams[i], fork, 0));
        SUCCEEDS(cudaMemsetAsync(&cells[i], 3, 1, streams[i]));
        SUCCEEDS(cudaEventRecord(join, streams[i]));
        SUCCEEDS(cudaStreamWaitEvent(cudaStreamPerThread, join, 0));
    }
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    SUCCEEDS(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    SUCCEEDS(cudaGraphInstantiate(&exec, graph, 0));
    SUCCEEDS(cudaGraphLaunch(exec, NULL));
    expect_cells(count, 3);
    SUCCEEDS(cudaGraphExecDestroy(exec));
    SUCCEEDS(cudaGraphDestroy(graph));
}

static struct cudaMemsetParams fill_of(int cell, unsigned value)
{
    return (struct cudaMemsetParams){.dst = &cells[cell], .value = value, .elementSize = 1, .width = 1, .height = 1};
}

static void every_node_is_updated(void)
{
    cudaGraph_t graph, clone;
    SUCCEEDS(cudaGraphCreate(&graph, 0));
    for (int i = 0; i < count; i++) {
        struct cudaMemsetParams fill = fill_of(i, 4);
        SUCCEEDS(cudaGraphAddMemsetNode(&nodes[i], graph, NULL, 0, &fill));
    }
    /* A chain that goes back and forth between the oldest nodes and the newest. */
    for (int i = 0; i < count / 2 - 1; i++) {
        SUCCEEDS(cudaGraphAddDependencies(graph, &nodes[count - 1 - i], &nodes[i], NULL, 1));
        SUCCEEDS(cudaGraphAddDependencies(graph, &nodes[i], &nodes[count - 2 - i], NULL, 1));
    }
    cudaGraphExec_t exec;
    SUCCEEDS(cudaGraphInstantiate(&exec, graph, 0));
    SUCCEEDS(cudaGraphClone(&clone, graph));
    for (int i = 0; i < count; i++) {
        struct cudaMemsetParams fill = fill_of(i, 5);
        SUCCEEDS(cudaGraphExecMemsetNodeSetParams(exec, nodes[i], &fill));
        cudaGraphNode_t copy;
        fill.value = 6;
        SUCCEEDS(cudaGraphNodeFindInClone(&copy, nodes[i], clone));
        SUCCEEDS(cudaGraphMemsetNodeSetParams(copy, &fill));
    }
    SUCCEEDS(cudaGraphLaunch(exec, NULL));
    expect_cells(count, 5);
    SUCCEEDS(cudaGraphExecUpdate(exec, clone, &(cudaGraphExecUpdateResultInfo){0}));
    SUCCEEDS(cudaGraphLaunch(exec, NULL));
    expect_cells(count, 6);
    SUCCEEDS(cudaGraphExecDestroy(exec));
    SUCCEEDS(cudaGraphDestroy(clone));
    SUCCEEDS(cudaGraphDestroy(graph));
}

static cudaEvent_t threads_may_start;
static sem_t submitted;

static void *fill_own_cell(void *cell)
{
    SUCCEEDS(cudaStreamWaitEvent(cudaStreamPerThread, threads_may_start, 0));
    for (int round = ROUNDS_PER_THREAD; round-- > 0;)
        SUCCEEDS(cudaMemsetAsync(cell, 7 + round, 1, cudaStreamPerThread));
    sem_post(&submitted);
    SUCCEEDS(cudaStreamSynchronize(cudaStreamPerThread));
    EXPECT(*(unsigned char *)cell, 7);
    return NULL;
}

static void host_threads_wait_together(void)
{
    static pthread_t threads[MOST_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 << 10);
    threads_may_start = close_gate();
    /* Some systems allow fewer. */
    int started = 0;
    while (started < thread_count &&
           pthread_create(&threads[started], &attributes, fill_own_cell, &cells[started]) == 0)
        started++;
    for (int i = 0; i < started; i++)
        sem_wait(&submitted);
    sem_post(&gate);
    for (int i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    EXPECT(started > 0, true);
}

int main(int argument_count, char **arguments)
{
    long divisor = argument_count > 1 ? strtol(arguments[1], NULL, 10) : 1;
    count /= (int)divisor;
    thread_count /= (int)divisor;
    sem_init(&gate, 0, 0);
    sem_init(&submitted, 0, 0);
    SUCCEEDS(cudaMallocManaged((void **)&cells, MOST + 1, cudaMemAttachGlobal));
    for (int i = 0; i < count; i++)
        SUCCEEDS(cudaStreamCreate(&streams[i]));
    streams_wait_on_one_event();
    each_stream_waits_on_the_next();
    a_capture_joins_every_stream();
    every_node_is_updated();
    host_threads_wait_together();
    return 0;
}
