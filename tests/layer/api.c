/* api.c: the launch layer from C, on every back end that is usable here. */
#include "runtime/cushim.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 32, BYTES = COUNT * sizeof(int), THREADS = 4, LAUNCHES = 200, SKIPPED = 77 };

static void require(int holds, const char *what, int line)
{
    if (!holds) {
        fprintf(stderr, "%s:%d: error: %s\n", __FILE__, line, what);
        exit(1);
    }
}

static void expect(cushim_status status, cushim_status wanted, const char *words, int line)
{
    require(status == wanted && strstr(cushim_status_string(status), words), cushim_status_string(status), line);
}

#define REQUIRE(condition) require(condition, #condition, __LINE__)
#define OK(call) expect(call, CUSHIM_OK, "", __LINE__)
#define FAILS(call, kind, words) expect(call, CUSHIM_ERROR_##kind, words, __LINE__)

static int *zeros(cushim_device *device)
{
    void *values = NULL;
    OK(cushim_alloc(device, &values, BYTES));
    OK(cushim_memset(device, values, 0, BYTES));
    return values;
}

static int element(cushim_device *device, const int *values, int index)
{
    int value = 0;
    OK(cushim_download(device, &value, values + index, sizeof value));
    return value;
}

static cushim_status add(cushim_device *device, int *values, int amount)
{
    return cushim_launch(device, "add", (void *[]){&values, &amount});
}

static void test_memory(cushim_device *device)
{
    int *values = zeros(device), host[] = {1, 2, 3};
    OK(cushim_upload(device, values, host, sizeof host));
    OK(cushim_copy(device, values + 10, values + 1, 2 * sizeof *values));
    OK(cushim_memset(device, values + 12, 1, sizeof *values));
    REQUIRE(element(device, values, 11) == 3 && element(device, values, 12) == 0x01010101);
    FAILS(cushim_upload(device, NULL, host, 1), ARGUMENT, "cushim_upload");
    FAILS(cushim_copy(device, values, values + COUNT - 1, 1 << 24), ARGUMENT, "");
    FAILS(cushim_free(device, values + 1), ARGUMENT, "");
    OK(cushim_free(device, values));

    void *untouched = host;
    FAILS(cushim_alloc(device, &untouched, (size_t)1 << 50), MEMORY, "");
    REQUIRE(untouched == host);
    OK(cushim_alloc(device, &untouched, 0));
    OK(cushim_free(device, untouched));
}

static void test_names(cushim_device *device)
{
    int *values = zeros(device);
    struct {
        char offset;
        double slope;
    } along = {2, 3};
    __set_CUDAConfig(1, COUNT);
    OK(cushim_launch(device, "follow", (void *[]){&values, &(char){10}, &along}));
    __set_CUDAConfig(1, COUNT, BYTES);
    OK(cushim_launch(device, "order::reverse", (void *[]){&values}));
    REQUIRE(element(device, values, 0) == 12 + 3 * (COUNT - 1));
    __set_CUDAConfig(1, COUNT);
    OK(cushim_launch(device, "set<7>", (void *[]){&values}));
    __set_CUDAConfig(1, 1);
    OK(cushim_launch(device, "overloaded(int*)", (void *[]){&values}));
    REQUIRE(element(device, values, 0) == 1 && element(device, values, 1) == 7);

    __set_CUDAConfig(1, 1);
    FAILS(cushim_launch(device, "overloaded", (void *[]){&values}), KERNEL_NAME, "several");
    __set_CUDAConfig(1, 1);
    FAILS(cushim_launch(device, "report", (void *[]){&values}), KERNEL_NAME, "is named report");
    OK(cushim_free(device, values));
}

static void test_configurations(cushim_device *device)
{
    int *values = zeros(device), shape[6];
    __set_CUDAConfig(((cushim_dim3){.x = 2, .y = 3}), ((cushim_dim3){4, 5, 6}));
    OK(cushim_launch(device, "report_shape", (void *[]){&values}));
    OK(cushim_download(device, shape, values, sizeof shape));
    REQUIRE(memcmp(shape, (int[]){2, 3, 1, 4, 5, 6}, sizeof shape) == 0);

    FAILS(add(device, values, 1), CONFIGURATION, "__set_CUDAConfig");
    __set_CUDAConfig(0, 1);
    FAILS(add(device, values, 1), CONFIGURATION, "add<<<(0, 1, 1)");
    __set_CUDAConfig((1LL << 32) + 1, 1);
    FAILS(add(device, values, 1), CONFIGURATION, "");
    __set_CUDAConfig(1, 1025);
    FAILS(add(device, values, 1), CONFIGURATION, "1025");
    __set_CUDAConfig(1, 1, 1 << 20);
    FAILS(add(device, values, 1), CONFIGURATION, "");
    __set_CUDAConfig(1, 65);
    FAILS(cushim_launch(device, "follow", (void *[]){&values, shape, shape}), CONFIGURATION, "");
    REQUIRE(element(device, values, 0) == 2);
    OK(cushim_free(device, values));
}

static void test_streams(cushim_device *device)
{
    int *values = zeros(device), host[COUNT] = {5};
    cushim_stream *first, *second;
    cushim_event *start, *end;
    float milliseconds = -1;
    OK(cushim_stream_create(device, &first));
    OK(cushim_stream_create(device, &second));
    OK(cushim_event_create(device, &start));
    OK(cushim_event_create(device, &end));
    FAILS(cushim_event_elapsed(start, end, &milliseconds), ARGUMENT, "recorded");

    OK(cushim_event_record(start, first));
    OK(cushim_upload_async(first, values, host, BYTES));
    for (int i = 0; i < LAUNCHES; i++) {
        __set_CUDAConfig(1, COUNT, 0, first);
        OK(add(device, values, 1));
    }
    OK(cushim_event_record(end, first));
    OK(cushim_stream_wait(second, end));
    OK(cushim_download_async(second, host, values, BYTES));
    OK(cushim_stream_synchronize(second));
    OK(cushim_event_elapsed(start, end, &milliseconds));
    REQUIRE(host[0] == 5 + LAUNCHES && host[COUNT - 1] == LAUNCHES && milliseconds > 0);

    cushim_event_destroy(end);
    cushim_event_destroy(start);
    cushim_stream_destroy(second);
    cushim_stream_destroy(first);
    OK(cushim_free(device, values));
}

/* Each thread has a block size of its own, and sees none that another left pending. */
static void *launch_alone(void *device)
{
    static _Atomic int threads_begun;
    int width = 1 + threads_begun++ % THREADS, *values = zeros(device);
    FAILS(add(device, values, 1), CONFIGURATION, "same thread");
    for (int i = 0; i < LAUNCHES; i++) {
        __set_CUDAConfig(1, width);
        OK(add(device, values, 1));
    }
    REQUIRE(element(device, values, width - 1) == LAUNCHES && element(device, values, width) == 0);
    OK(cushim_free(device, values));
    return NULL;
}

static void test_threads(cushim_device *device)
{
    pthread_t threads[THREADS];
    int *values = zeros(device);
    __set_CUDAConfig(1, COUNT);
    for (int i = 0; i < THREADS; i++)
        REQUIRE(pthread_create(&threads[i], NULL, launch_alone, device) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    OK(add(device, values, 9));
    REQUIRE(element(device, values, COUNT - 1) == 9);
    OK(cushim_free(device, values));
}

/* One kernel on each of two devices, with the data passed through the host. */
static void test_routing(cushim_device *one, cushim_device *other)
{
    int *here = zeros(one), *there = zeros(other), host[COUNT];
    cushim_stream *stream;
    __set_CUDAConfig(1, COUNT);
    OK(add(one, here, 20));
    OK(cushim_download(one, host, here, BYTES));
    OK(cushim_upload(other, there, host, BYTES));
    __set_CUDAConfig(1, COUNT);
    OK(add(other, there, 3));
    REQUIRE(element(other, there, 5) == 23);

    OK(cushim_stream_create(one, &stream));
    __set_CUDAConfig(1, COUNT, 0, stream);
    FAILS(add(other, there, 3), ARGUMENT, "a stream of");
    cushim_stream_destroy(stream);
    OK(cushim_free(other, there));
    OK(cushim_free(one, here));
}

static void test_choice(const char *preferred)
{
    cushim_device *device = NULL;
    FAILS(cushim_open(&device, "opencl"), BACKEND, "no back end 'opencl'");
    FAILS(cushim_open(&device, "emu:"), BACKEND, "names no device");
    FAILS(cushim_open(&device, "emu:999"), BACKEND, "back end emu");
    setenv("CUSHIM_BACKEND", "cu", 1);
    FAILS(cushim_open(&device, NULL), BACKEND, "CUSHIM_BACKEND");
    REQUIRE(!device);
    unsetenv("CUSHIM_BACKEND");
    OK(cushim_open(&device, NULL));
    REQUIRE(strcmp(cushim_backend_name(device), preferred) == 0);
    cushim_close(device);
}

/* It comes last, since the device does not recover. */
static void test_fault(cushim_device *device)
{
    void *more;
    __set_CUDAConfig(1, 1);
    OK(add(device, NULL, 1));
    FAILS(cushim_synchronize(device), DEVICE, "");
    FAILS(cushim_alloc(device, &more, 1), DEVICE, "");
}

int main(void)
{
    cushim_device *devices[8];
    int count = 0;
    const char *name;
    setenv("CUSHIM_DEVICES", "2", 1);
    for (size_t i = 0; (name = cushim_backend_at(i)); i++) {
        cushim_status status = cushim_open(&devices[count], name);
        expect(status, status ? CUSHIM_ERROR_BACKEND : CUSHIM_OK, status ? name : "", __LINE__);
        printf("%s: %s\n", name, status ? cushim_status_string(status) : cushim_device_name(devices[count]));
        count += status == CUSHIM_OK;
    }
    if (count == 0)
        return SKIPPED;
    count += cushim_open(&devices[count], "emu:1") == CUSHIM_OK;

    test_choice(cushim_backend_name(devices[0]));
    for (int i = 0; i < count; i++) {
        test_memory(devices[i]);
        test_names(devices[i]);
        test_configurations(devices[i]);
        test_streams(devices[i]);
        test_threads(devices[i]);
        if (i > 0)
            test_routing(devices[i - 1], devices[i]);
    }
    for (int i = 0; i < count; i++) {
        test_fault(devices[i]);
        cushim_close(devices[i]);
    }
    return 0;
}
