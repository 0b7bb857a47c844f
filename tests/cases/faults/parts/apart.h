// A fault stops the device for good, so each trial runs in a process of its own.
#include <cstdio>
#include <cstdlib>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

template <class Trial> void apart(const char *name, Trial trial)
{
    printf("%s: ", name);
    fflush(stdout);
    if (fork() == 0) {
        rlimit no_core = {0, 0};
        setrlimit(RLIMIT_CORE, &no_core);
        trial();
        puts(cudaGetErrorName(cudaDeviceSynchronize()));
        fflush(stdout);
        _exit(0);
    }
    int status;
    wait(&status);
    if (status)
        printf(WIFSIGNALED(status) ? "signal %d\n" : "status %d\n", WIFSIGNALED(status) ? WTERMSIG(status) : status);
}

template <class T = char> T *on_device(size_t count)
{
    T *memory;
    cudaMalloc(&memory, count * sizeof(T));
    return memory;
}

template <class T> T fetch(const T *place)
{
    T value = T();
    cudaMemcpy(&value, place, sizeof value, cudaMemcpyDefault);
    return value;
}
