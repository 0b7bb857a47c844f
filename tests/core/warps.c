/* warps.c: tests of the order of lanes, of warp primitives and of barriers on fibers. */
#include "tests/core/harness.h"

static void run_block(uint32_t threads, kernel_body *body, void *data)
{
    CHECK_EQUAL(run_kernel(POLLING, 1, threads, body, data), CUSHIM_FAULT_NONE);
}

static void take_tickets(void *counter)
{
    unsigned *next = counter;
    uint32_t warp_start = RANK / 32 * 64;
    CHECK_EQUAL((*next)++, warp_start + LANE);
    cushim_take_turns();
    CHECK_EQUAL((*next)++, warp_start + 32 + LANE);
    cushim_barrier();
    CHECK_EQUAL((*next)++, 192 + RANK);
}

TEST(lanes_rise_and_a_warp_runs_as_far_as_it_can)
{
    unsigned next = 0;
    run_block(96, take_tickets, &next);
    CHECK_EQUAL(next, 288);
}

static void use_primitives(void *count)
{
    uint32_t own_half = LANE % 2 ? 0xaaaaaaaa : 0x55555555;
    CHECK_EQUAL(cushim_warp_shuffle(ALL_LANES, RANK * 3, LANE ^ 5), (RANK ^ 5) * 3);
    CHECK_EQUAL(cushim_warp_shuffle(own_half, 9, 1), LANE % 2 * 9);
    CHECK_EQUAL(cushim_warp_ballot(own_half, LANE < 8 ? 4 : 0), own_half & 0xff);
    CHECK_EQUAL(cushim_warp_match(ALL_LANES, (uint64_t)(LANE % 2) << 40), own_half);
    CHECK_EQUAL(cushim_warp_reduce(ALL_LANES, LANE, CUSHIM_REDUCE_ADD), 496);
    CHECK_EQUAL(cushim_warp_reduce(ALL_LANES, LANE - 2, CUSHIM_REDUCE_MIN), UINT32_MAX - 1);
    CHECK_EQUAL(cushim_warp_reduce(ALL_LANES, LANE - 2, CUSHIM_REDUCE_UMIN), 0);
    if (LANE % 2)
        CHECK_EQUAL(cushim_warp_active(), own_half);
    cushim_warp_sync(ALL_LANES);
    /* The lanes that exit come last, so those before them are already waiting. */
    if (LANE < 20)
        CHECK_EQUAL(cushim_warp_ballot(ALL_LANES, true), 0xfffff);
    count_thread(count);
}

TEST(warp_primitives_meet_by_mask)
{
    atomic_uint count = 0;
    run_block(64, use_primitives, &count);
    CHECK_EQUAL(count, 64);
}

static void leave_by_halves(void *rounds)
{
    for (uint32_t live = 200; RANK < live; live /= 2) {
        CHECK_EQUAL(cushim_barrier_count(RANK % 2), live / 2);
        *(unsigned *)rounds += RANK == 0;
    }
}

TEST(exited_threads_leave_barriers)
{
    unsigned rounds = 0;
    run_block(200, leave_by_halves, &rounds);
    CHECK_EQUAL(rounds, 8);
}

/* The second warp feeds the first, and the third does not take part. */
static void feed(void *sum)
{
    enum { FULL = 1, EMPTY = 47 };
    unsigned *slot = (unsigned *)cushim_shared_window() + LANE;
    for (unsigned round = 1; round <= 3 && RANK < 64; round++) {
        if (RANK >= 32) {
            *slot = round;
            cushim_named_barrier_arrive(FULL, 64);
            cushim_named_barrier(EMPTY, 64, false);
        } else {
            CHECK_EQUAL(cushim_named_barrier(FULL, 64, true), 32);
            *(unsigned *)sum += *slot;
            cushim_named_barrier_arrive(EMPTY, 64);
        }
    }
    cushim_barrier();
}

TEST(named_barriers_join_some_warps)
{
    unsigned sum = 0;
    run_block(96, feed, &sum);
    CHECK_EQUAL(sum, 32 * 6);
}

static void pass_baton_down(void *turn)
{
    while (*(volatile uint32_t *)turn != RANK + 1)
        cushim_spin();
    --*(volatile uint32_t *)turn;
}

TEST(spinning_lanes_let_all_others_run)
{
    uint32_t turn = 70;
    run_block(70, pass_baton_down, &turn);
    CHECK_EQUAL(turn, 0);
}

static void use_deep_stack(void *count)
{
    volatile char array[500 * KIB];
    array[0] = (char)RANK;
    cushim_barrier();
    CHECK_EQUAL(array[0], (char)RANK);
    count_thread(count);
}

TEST(each_thread_has_room_for_the_gpus_local_memory)
{
    atomic_uint count = 0;
    run_block(40, use_deep_stack, &count);
    CHECK_EQUAL(count, 40);
}
