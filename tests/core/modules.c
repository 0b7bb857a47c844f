/* modules.c: tests of the registry, and of variables on several devices. */
#include "tests/core/harness.h"

#include "emu/core/module/module.h"

static int counter = 10;
static int zeros[100];
static int constant = 3;
static uint32_t shared_offsets[2];
static char handles[3];

static void advance(const void *amount)
{
    counter += *(const int *)amount;
    zeros[99]++;
    CHECK_EQUAL(cushim_space_of(&constant), CUSHIM_SPACE_CONSTANT);
    CHECK_EQUAL(cushim_space_of(&counter), CUSHIM_SPACE_GLOBAL);
    CHECK_EQUAL(cushim_space_of(cushim_dynamic_shared()), CUSHIM_SPACE_SHARED);
    CHECK_EQUAL(cushim_space_of(__builtin_frame_address(0)), CUSHIM_SPACE_LOCAL);
}

static const struct cushim_kernel kernel = {
    .name = "advance",
    .handle = &handles[0],
    .run_thread = advance,
    .parameters = &(const struct cushim_parameter){0, sizeof(int)},
    .parameter_count = 1,
    .parameter_bytes = sizeof(int),
};

static const struct cushim_variable variables[] = {
    {"counter", &handles[1], &counter, sizeof counter, 4, CUSHIM_VARIABLE_DEVICE},
    {"zeros", NULL, zeros, sizeof zeros, 4, CUSHIM_VARIABLE_DEVICE},
    {"constant", NULL, &constant, sizeof constant, 4, CUSHIM_VARIABLE_CONSTANT},
    {"first", NULL, &shared_offsets[0], 5, 1, CUSHIM_VARIABLE_COMMON_SHARED},
    {"second", NULL, &shared_offsets[1], 8, 16, CUSHIM_VARIABLE_COMMON_SHARED},
};

static struct cushim_module module = {CUSHIM_ABI_VERSION, 1, 5, &kernel, variables, "advance.cu", .cpu_features = ""};

static void load_on_demand(const void *handle)
{
    if (handle == kernel.handle)
        cushim_module_load(&module);
}

TEST(modules_come_and_go)
{
    CHECK(!cushim_kernel_by_handle(&handles[0]));
    cushim_module_set_loader(load_on_demand);
    CHECK(cushim_kernel_by_handle(&handles[0]) == &kernel && cushim_kernel_by_handle(&kernel) == &kernel);
    CHECK(cushim_kernel_by_name("advance") == &kernel && cushim_kernel_module(&kernel) == &module);
    CHECK(cushim_variable_by_handle(&handles[1]) == &variables[0] && !cushim_variable_by_handle(&handles[2]));
    CHECK(cushim_variable_by_name("zeros") == &variables[1] && cushim_variable_by_address(&zeros[50]) == &variables[1]);
    CHECK_EQUAL(shared_offsets[1], CUSHIM_SHARED_COMMON_START + 16);
    cushim_module_unload(&module);
    CHECK(!cushim_kernel_by_handle(&kernel) && !cushim_variable_by_address(zeros) && !cushim_module_at(0));
}

static void launch(int device, int amount)
{
    void *arguments[] = {&amount};
    cushim_queue_launch(cushim_queue_primary(device),
                        &(struct cushim_grid){&kernel, {1, 1, 1}, {1, 1, 1}, .arguments = arguments});
}

static int read_on(int device, const int *variable)
{
    int value;
    cushim_queue_copy(cushim_queue_primary(device),
                      &(struct cushim_transfer){.to = &value, .from = variable, .box = {.row_bytes = sizeof value}});
    cushim_gpu_wait(device);
    return value;
}

TEST(unloading_waits_for_the_modules_kernels)
{
    cushim_module_load(&module);
    launch(0, 5);
    cushim_module_unload(&module);
    CHECK_EQUAL(counter, 15);
}

TEST(each_device_has_its_own_variables)
{
    setenv("CUSHIM_DEVICES", "3", true);
    cushim_module_load(&module);
    for (int round = 0; round < 200; round++) {
        launch(0, 1);
        launch(1, 1000);
    }
    CHECK_EQUAL(read_on(0, &counter), 210);
    CHECK_EQUAL(read_on(1, &counter), 200010);
    CHECK_EQUAL(read_on(2, &counter), 10);
    cushim_gpu_reset(1);
    CHECK_EQUAL(read_on(1, &counter), 10);
    CHECK_EQUAL(read_on(0, &zeros[99]), 200);
    cushim_gpu_reset(0);
    CHECK_EQUAL(read_on(0, &zeros[99]), 0);
}

#ifdef CUSHIM_CPU_X86_64
TEST(code_for_another_cpu_says_so, .says = "advance.cu was compiled for a CPU with")
{
    module.cpu_features = "sse2,xop,avx512f"; /* no CPU has both of the last two */
    cushim_module_load(&module);
    launch(0, 1);
    CHECK_EQUAL(cushim_gpu_wait(0), CUSHIM_FAULT_INSTRUCTION);
    CHECK_EQUAL(counter, 10);
}
#endif
