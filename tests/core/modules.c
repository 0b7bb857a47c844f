/* modules.c: tests of the registry, and of variables on several devices. */
#include "tests/core/harness.h"

#include "emu/core/module/module.h"
#include "emu/core/module/variables.h"

#include <malloc.h>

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

static struct cushim_loaded_module *create(const struct cushim_module *table)
{
    struct cushim_loaded_module *loaded = NULL;
    CHECK_EQUAL(cushim_module_create(table, &loaded), CUSHIM_LOADED);
    return loaded;
}

TEST(modules_come_and_go)
{
    CHECK(!cushim_function_by_handle(&handles[0]));
    struct cushim_loaded_module *loaded = create(&module);
    const struct cushim_function *function = cushim_function_by_handle(&handles[0]);
    CHECK(function->kernel == &kernel && cushim_kernel_module(&kernel) == &module);
    CHECK(cushim_function_by_handle(&kernel) == function);
    CHECK(cushim_variable_by_handle(&handles[1]) == &variables[0] && !cushim_variable_by_handle(&handles[2]));
    CHECK(cushim_variable_by_address(&zeros[50]) == &variables[1]);
    CHECK_EQUAL(shared_offsets[1], CUSHIM_SHARED_COMMON_START + 16);
    cushim_module_destroy(loaded);
    CHECK(!cushim_function_by_handle(&kernel) && !cushim_variable_by_address(zeros) && !cushim_module_at(0));
}

TEST(attributes_belong_to_one_device_and_one_loading)
{
    setenv("CUSHIM_DEVICES", "2", true);
    for (int round = 0; round < 2; round++) {
        struct cushim_loaded_module *loaded = create(&module);
        struct cushim_function *function = cushim_function_by_handle(&kernel);
        CHECK_EQUAL(cushim_function_attribute(function, 1, 8, 77), 77);
        CHECK(cushim_function_set_attribute(function, 1, 8, 0));
        CHECK_EQUAL(cushim_function_attribute(function, 1, 8, 77), 0);
        CHECK_EQUAL(cushim_function_attribute(function, 1, 9, 77), 77);
        CHECK_EQUAL(cushim_function_attribute(function, 0, 8, 77), 77);
        cushim_module_destroy(loaded);
    }
}

TEST(unloading_gives_back_the_hosts_memory, .unsanitized = true)
{
    setenv("CUSHIM_DEVICES", "2", true);
    size_t in_use = 0;
    for (int round = 0; round < 1000; round++) {
        /* By then malloc's caches, which it counts as in use, are full. */
        if (round == 100)
            in_use = mallinfo2().uordblks;
        struct cushim_loaded_module *loaded = create(&module);
        CHECK(cushim_function_set_attribute(cushim_function_by_handle(&kernel), 1, 8, 1));
        CHECK(cushim_variables_make_resident(1) && cushim_variables_make_resident(0));
        cushim_module_destroy(loaded);
    }
    CHECK_EQUAL(mallinfo2().uordblks, in_use);
}

/* Two of these variables fit in the common shared memory, and three do not. */
static uint32_t large_offsets[3];
static const struct cushim_variable large[] = {
    {"counter", NULL, &counter, sizeof counter, 4, CUSHIM_VARIABLE_DEVICE},
    {"a", NULL, &large_offsets[0], MIB, 16, CUSHIM_VARIABLE_COMMON_SHARED},
    {"b", NULL, &large_offsets[1], MIB, 16, CUSHIM_VARIABLE_COMMON_SHARED},
    {"c", NULL, &large_offsets[2], MIB, 16, CUSHIM_VARIABLE_COMMON_SHARED},
};
static const struct cushim_module with_ab = {CUSHIM_ABI_VERSION, 0, 2, NULL, &large[1], "ab.cu", .cpu_features = ""},
                                  with_bc = {CUSHIM_ABI_VERSION, 0, 2, NULL, &large[2], "bc.cu", .cpu_features = ""},
                                  with_b = {CUSHIM_ABI_VERSION, 0, 1, NULL, &large[2], "b.cu", .cpu_features = ""},
                                  with_all = {CUSHIM_ABI_VERSION, 0, 4, NULL, large, "all.cu", .cpu_features = ""};

TEST(common_shared_memory_goes_with_its_last_user)
{
    struct cushim_loaded_module *first = create(&with_ab), *second = create(&with_b), *third;
    uint32_t a = large_offsets[0], b = large_offsets[1];
    CHECK_EQUAL(cushim_module_create(&with_bc, &third), CUSHIM_LOAD_NO_SHARED_MEMORY);
    cushim_module_destroy(first);
    third = create(&with_bc);
    CHECK(large_offsets[0] == 0 && large_offsets[1] == b && large_offsets[2] == a);
    cushim_module_destroy(second);
    CHECK_EQUAL(large_offsets[1], b);
    cushim_module_destroy(third);
    CHECK(!large_offsets[1] && !large_offsets[2]);
}

TEST(a_failed_load_leaves_nothing_behind)
{
    struct cushim_loaded_module *loaded = NULL;
    CHECK_EQUAL(cushim_module_create(&with_all, &loaded), CUSHIM_LOAD_NO_SHARED_MEMORY);
    CHECK(!loaded && !cushim_module_at(0) && !cushim_variable_by_address(&counter) && !large_offsets[0]);
    create(&with_bc);
}

TEST(a_constructor_that_cannot_load_says_so_and_returns, .says = "advance.cu: another version of cushim compiled it")
{
    module.abi_version++;
    cushim_module_load(&module);
    CHECK(!cushim_function_by_handle(&kernel));
    cushim_module_unload(&module);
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

static void set_flag(void *flag, enum cushim_fault fault)
{
    (void)fault;
    atomic_store((atomic_uint *)flag, 1);
}

TEST(unloading_waits_for_copies_of_its_variables)
{
    static atomic_uint flag;
    int value = 0;
    cushim_module_load(&module);
    submit(PRIMARY, make_grid(POLLING, 1, 1), spin_until_set, &flag);
    cushim_queue_copy(PRIMARY, &(struct cushim_transfer){.to = &value, .from = &counter, .box = {sizeof value}});
    struct cushim_queue *other = cushim_queue_create(0, false);
    cushim_queue_call(other, set_flag, &flag);
    cushim_queue_release(other);
    cushim_module_unload(&module);
    CHECK_EQUAL(value, 10);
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
