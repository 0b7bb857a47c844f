/* turn.c: hands the variables from device to device, in rotation.
 *
 * Say that a kernel of device 0 spins until one of device 1 writes to pinned memory. That one asks for a turn. When
 * device 0's is over, its block leaves the turn and reserves the next. With no users left, the contents are swapped and
 * device 1 runs; then they are swapped back, and the block wakes having entered. */
#include "emu/core/sched/turn.h"

#include "emu/core/exec/gpu.h"
#include "emu/core/module/variables.h"
#include "emu/core/os/report.h"
#include "emu/core/sched/lock.h"
#include "emu/support/arithmetic.h"

#include <string.h>

#define SHORTEST_TURN MILLISECOND

/* A turn lasts at least this many times as long as swapping the variables took. */
enum { SWAPS_PER_TURN = 10 };

static struct {
    atomic_int device;
    atomic_uint asking; /* a mask of devices */
    unsigned users;
    uint64_t length, end; /* the end is 0 until it is first used */
    unsigned sleepers[CUSHIM_MAX_DEVICES];
    uint64_t turns_had[CUSHIM_MAX_DEVICES];
    pthread_cond_t passed;
} turn = {.length = SHORTEST_TURN, .passed = PTHREAD_COND_INITIALIZER};

int cushim_turn_device(void)
{
    return turn.device;
}

bool cushim_turn_is_wanted(void)
{
    return turn.asking & ~(1U << turn.device);
}

bool cushim_turn_is_over(void)
{
    return cushim_turn_is_wanted() && turn.end && cushim_nanoseconds() > turn.end;
}

void cushim_turn_ask(int device)
{
    turn.asking |= 1U << device;
}

void cushim_turn_enter(void)
{
    turn.users++;
    if (!turn.end)
        turn.end = cushim_nanoseconds() + turn.length;
}

void cushim_turn_leave(void)
{
    turn.users--;
}

static void begin_turn(int device)
{
    uint64_t start = cushim_nanoseconds();
    if (!cushim_variables_make_resident(device) && cushim_fault_raise(device, CUSHIM_FAULT_RESOURCES))
        cushim_report_error(NULL, "out of memory for each device's copy of the __device__ variables");
    turn.device = device;
    turn.asking &= ~(1U << device);
    turn.length = larger(SHORTEST_TURN, SWAPS_PER_TURN * (cushim_nanoseconds() - start));
    turn.end = 0;
    /* The sleepers enter now, or they could miss every turn by waking late. */
    for (; turn.sleepers[device]; turn.sleepers[device]--)
        cushim_turn_enter();
    turn.turns_had[device]++;
    pthread_cond_broadcast(&turn.passed);
}

bool cushim_turn_pass(bool has_work)
{
    if (turn.users || !turn.asking || (has_work && !cushim_turn_is_over()))
        return false;
    int device = turn.device;
    do
        device = (device + 1) % CUSHIM_MAX_DEVICES;
    while (!(turn.asking >> device & 1));
    begin_turn(device);
    return true;
}

uint64_t cushim_turn_reserve(int device)
{
    turn.sleepers[device]++;
    cushim_turn_ask(device);
    return turn.turns_had[device];
}

void cushim_turn_await(int device, uint64_t reservation)
{
    while (turn.turns_had[device] == reservation)
        cushim_schedule_sleep(&turn.passed, 0);
}

void cushim_turn_forget(void)
{
    turn.asking = turn.users = 0;
    memset(turn.sleepers, 0, sizeof turn.sleepers);
}
