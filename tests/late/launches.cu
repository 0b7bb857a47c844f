// Each argument names something to do with kernels that are lowered late.
#include "count.cuh"

#include <csignal>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <sys/time.h>
#include <thread>
#include <unistd.h>
#include <vector>

extern "C" int count_elsewhere(int threads);
extern "C" void publish_elsewhere(int (**function)(int));

__device__ __noinline__ int twice(int x)
{
    return 2 * x;
}
__device__ __noinline__ int negate(int x)
{
    return -x;
}
__device__ int (*table[])(int) = {twice, negate};

__global__ void publish(int (**function)(int))
{
    *function = negate;
}

__global__ void call(int (**function)(int))
{
    printf("%d, same address %d\n", (*function)(7), *function == table[1]); // the call
}

__global__ void lacked()
{
    asm volatile("multimem.st.global.u32 [%0], 0;" ::"l"(&total));
}

__global__ void in_teams()
{
    asm volatile("bar.sync 1, 32;");
}

__global__ void await(volatile int *flag)
{
    while (!*flag)
        continue;
}

__global__ void announce(int *flag)
{
    atomicExch(flag, 1);
}

static int counted(int threads)
{
    int value = -1;
    count<<<1, threads>>>();
    cudaMemcpyFromSymbol(&value, total, sizeof value);
    return value;
}

static void print_status()
{
    const char *launch = cudaGetErrorName(cudaGetLastError());
    printf("%s %s\n", launch, cudaGetErrorName(cudaDeviceSynchronize()));
}

static void in_threads()
{
    std::vector<std::thread> threads;
    for (int i = 0; i < 8; i++)
        threads.emplace_back(counted, 32);
    for (std::thread &thread : threads)
        thread.join();
    printf("%d\n", counted(32));
}

static void rudely()
{
    int devices;
    cudaGetDeviceCount(&devices); // reads the settings
    signal(SIGCHLD, SIG_IGN);
    struct sigaction action = {};
    action.sa_handler = [](int) {};
    sigaction(SIGALRM, &action, nullptr);
    const itimerval often = {{0, 2000}, {0, 2000}};
    setitimer(ITIMER_REAL, &often, nullptr);
    FILE *out = fdopen(dup(STDOUT_FILENO), "w");
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    clearenv();
    if (chdir("/") != 0)
        return;
    fprintf(out, "%d", counted(32));
    closefrom(fileno(out) + 1);
    fprintf(out, " %d\n", counted(64));
}

static void with_library()
{
    for (int round = 0; round < 2; round++) {
        void *library = dlopen("./library.so", RTLD_NOW);
        printf("%d\n", reinterpret_cast<int (*)(int)>(dlsym(library, "count_elsewhere"))(32));
        dlclose(library);
    }
}

static void on_two_devices()
{
    for (int device : {0, 1, 0}) {
        cudaSetDevice(device);
        printf("%d\n", counted(32));
    }
}

static void through_pointer(bool is_foreign)
{
    int (**function)(int);
    cudaMalloc(&function, sizeof *function);
    if (is_foreign)
        publish_elsewhere(function);
    else
        publish<<<1, 1>>>(function);
    call<<<1, 1>>>(function);
    print_status();
}

static void while_one_waits()
{
    int *flag;
    cudaStream_t first, second;
    cudaMallocManaged(&flag, sizeof *flag);
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    *flag = 0;
    await<<<1, 1, 0, first>>>(flag);
    announce<<<1, 1, 0, second>>>(flag);
    print_status();
}

int main(int, char **words)
{
    for (const char *word; (word = *++words);) {
        auto is = [&](const char *name) { return strcmp(word, name) == 0; };
        if (atoi(word))
            printf("%d\n", counted(atoi(word)));
        if (is("elsewhere"))
            printf("%d\n", count_elsewhere(32));
        if (is("threads"))
            in_threads();
        if (is("rudely"))
            rudely();
        if (is("library"))
            with_library();
        if (is("devices"))
            on_two_devices();
        if (is("pointer") || is("foreign"))
            through_pointer(is("foreign"));
        if (is("waiting"))
            while_one_waits();
        if (is("lacked"))
            lacked<<<1, 1>>>(), print_status();
        if (is("teams"))
            in_teams<<<1, 32>>>(), print_status();
    }
}
