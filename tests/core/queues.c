/* queues.c: tests of order, asynchrony and the pool. */
#include "tests/core/harness.h"

#include "emu/core/sched/observer.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>

static void await(const atomic_uint *value, unsigned wanted)
{
    while (*value != wanted)
        sched_yield();
}

TEST(a_kernel_may_wait_for_the_host)
{
    setenv("CUSHIM_THREADS", "1", true);
    /* A run that takes no time must not make the next one synchronous. */
    static atomic_uint flag = 1;
    run_kernel(POLLING, 1, 1, spin_until_set, &flag);
    flag = 0;
    submit(PRIMARY, make_grid(POLLING, 1, 1), spin_until_set, &flag);
    CHECK(!cushim_queue_is_idle(PRIMARY));
    flag = 1;
    CHECK_EQUAL(cushim_queue_wait(PRIMARY), CUSHIM_FAULT_NONE);
}

TEST(light_work_runs_though_nobody_waits)
{
    static atomic_uint count;
    for (unsigned round = 1; round <= 20; round++) {
        submit(PRIMARY, make_grid(PLAIN, 1, 1), count_thread, &count);
        await(&count, round);
    }
}

TEST(a_kernel_may_wait_for_another_queue)
{
    setenv("CUSHIM_THREADS", "1", true);
    static atomic_uint flag;
    static atomic_uint count;
    struct cushim_queue *other = cushim_queue_create(0, false);
    submit(PRIMARY, make_grid(POLLING, 2, 40), spin_until_set, &flag);
    submit(other, make_grid(PLAIN, 4, 4), count_thread, &count);
    cushim_queue_wait(other);
    CHECK_EQUAL(count, 16);
    submit(other, make_grid(PLAIN, 1, 1), count_thread, &flag);
    cushim_queue_release(other);
    CHECK_EQUAL(cushim_gpu_wait(0), CUSHIM_FAULT_NONE);
}

static void run_until_set(void *flag)
{
    while (!*(atomic_uint *)flag)
        continue;
}

TEST(a_kernel_that_never_yields_leaves_room_for_another_queue)
{
    setenv("CUSHIM_THREADS", "1", true);
    static atomic_uint flag;
    submit(PRIMARY, make_grid(PLAIN, 1, 1), run_until_set, &flag);
    struct cushim_queue *other = cushim_queue_create(0, false);
    submit(other, make_grid(PLAIN, 1, 1), count_thread, &flag);
    cushim_queue_release(other);
    CHECK_EQUAL(cushim_gpu_wait(0), CUSHIM_FAULT_NONE);
}

static void hold(void *gate, enum cushim_fault fault)
{
    CHECK_EQUAL(fault, CUSHIM_FAULT_NONE);
    while (sem_wait(gate) != 0)
        continue;
}

static unsigned digits;

static void append_digit(void *digit)
{
    digits = digits * 10 + (unsigned)(*(const char *)digit - '0');
}

TEST(primary_and_coupled_queues_take_turns)
{
    sem_t gate;
    sem_init(&gate, 0, 0);
    struct cushim_queue *first = cushim_queue_create(0, true);
    struct cushim_queue *second = cushim_queue_create(0, true);
    struct cushim_queue *order[] = {first, PRIMARY, PRIMARY, second, second, PRIMARY, first};
    cushim_queue_call(first, hold, &gate);
    CHECK(!cushim_queue_is_idle(PRIMARY) && cushim_queue_is_idle(second));
    for (size_t i = 0; i < sizeof order / sizeof *order; i++)
        submit(order[i], make_grid(PLAIN, 1, 1), append_digit, &"1234567"[i]);
    cushim_queue_release(first);
    cushim_queue_release(second);
    sem_post(&gate);
    cushim_queue_wait(PRIMARY);
    CHECK_EQUAL(digits, 1234567);
}

TEST(markers_join_queues_and_staged_copies_read_at_once)
{
    setenv("CUSHIM_DEVICES", "2", true);
    sem_t gate;
    sem_init(&gate, 0, 0);
    char from = '4';
    char to = '0';
    cushim_queue_call(PRIMARY, hold, &gate);
    cushim_queue_copy(PRIMARY,
                      &(struct cushim_transfer){.to = &to, .from = &from, .box = {.row_bytes = 1}, .staged = true});
    from = '9';
    struct cushim_marker *copied = cushim_queue_mark(PRIMARY);
    cushim_queue_follow(cushim_queue_primary(1), copied);
    submit(cushim_queue_primary(1), make_grid(PLAIN, 1, 1), append_digit, &to);
    struct cushim_marker *read = cushim_queue_mark(cushim_queue_primary(1));
    CHECK(!cushim_marker_is_reached(copied) && !cushim_marker_is_reached(read));
    sem_post(&gate);
    cushim_marker_wait(read);
    CHECK_EQUAL(digits, 4);
    CHECK(cushim_marker_nanoseconds(read) >= cushim_marker_nanoseconds(copied));
    cushim_marker_release(copied);
    cushim_marker_release(read);
}

TEST(a_deep_held_queue_lets_the_host_go_on)
{
    sem_t gate;
    sem_init(&gate, 0, 0);
    static atomic_uint count;
    cushim_queue_call(PRIMARY, hold, &gate);
    for (int i = 0; i < 5000; i++)
        submit(PRIMARY, make_grid(PLAIN, 1, 1), count_thread, &count);
    sem_post(&gate);
    cushim_queue_wait(PRIMARY);
    CHECK_EQUAL(count, 5000);
}

enum { HOST_THREADS = 6, ROUNDS = 400, WIDTH = 8 };

/* Not atomic, so that ThreadSanitizer sees any gap in the order. */
static void step_row(void *row)
{
    ((unsigned *)row)[BLOCK] += 1;
}

static void *use_own_queue(void *row)
{
    struct cushim_queue *queue = cushim_queue_create(0, (uintptr_t)row / (WIDTH * sizeof(unsigned)) % 2);
    for (unsigned round = 1; round <= ROUNDS; round++) {
        submit(round % 16 || (uintptr_t)row / (WIDTH * sizeof(unsigned)) % 2 == 0 ? queue : PRIMARY,
               make_grid(round % 3 ? PLAIN : SWITCHING, WIDTH, 1), step_row, row);
        if (round % 50)
            continue;
        struct cushim_marker *marker = cushim_queue_mark(queue);
        cushim_marker_wait(marker);
        cushim_marker_release(marker);
        CHECK_EQUAL(((unsigned *)row)[round % WIDTH], round);
    }
    cushim_queue_release(queue);
    return NULL;
}

TEST(many_host_threads_share_the_core)
{
    static unsigned rows[HOST_THREADS][WIDTH];
    pthread_t threads[HOST_THREADS];
    for (int i = 0; i < HOST_THREADS; i++)
        CHECK_EQUAL(pthread_create(&threads[i], NULL, use_own_queue, rows[i]), 0);
    for (int i = 0; i < HOST_THREADS; i++)
        pthread_join(threads[i], NULL);
}

/* It does not spin, so nothing but the pool's own size can bring the blocks together. */
static void meet_other_blocks(void *count)
{
    count_thread(count);
    await(count, 3);
}

TEST(a_grid_gets_every_slot_though_it_was_light_before)
{
    static atomic_uint count;
    for (int i = 0; i < 10; i++)
        run_kernel(PLAIN, 3, 1, count_thread, &count);
    count = 0;
    CHECK_EQUAL(run_kernel(PLAIN, 3, 1, meet_other_blocks, &count), CUSHIM_FAULT_NONE);
}

TEST(a_million_launches_leave_memory_flat, .unsanitized = true)
{
    static atomic_uint count;
    run_kernel(PLAIN, 1, 1, count_thread, &count);
    uint64_t before = process_status("VmHWM");
    for (int i = 1; i < 1000000; i++)
        submit(PRIMARY, make_grid(PLAIN, 1, 1), count_thread, &count);
    cushim_queue_wait(PRIMARY);
    CHECK_EQUAL(count, 1000000);
    CHECK(process_status("VmHWM") - before < 8000);
}

static void see_launch(struct cushim_queue *queue, const struct cushim_grid *grid)
{
    cushim_queue_wait(queue);
    digits = digits * 10 + grid->size.x;
}

static void see_wait(int device, struct cushim_queue *queue, struct cushim_marker *marker)
{
    CHECK(device == 0 && !queue && !marker);
    append_digit("9");
}

TEST(observers_see_the_host_but_not_themselves)
{
    static struct cushim_observer observer = {
        .before_launch = see_launch, .after_launch = see_launch, .waited = see_wait};
    cushim_observe(&observer);
    submit(PRIMARY, make_grid(PLAIN, 1, 1), append_digit, "5");
    cushim_gpu_wait(0);
    CHECK_EQUAL(digits, 1519);
}
