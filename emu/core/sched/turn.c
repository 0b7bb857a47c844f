/* turn.c: hands the variables from tenant to tenant, in rotation.
 *
 * Say that a kernel of tenant 0 spins until one of tenant 1 writes to pinned memory. That one asks for a turn. When
 * tenant 0's is over, its block leaves the turn and reserves the next. With no users left, the contents are swapped and
 * tenant 1 runs; then they are swapped back, and the block wakes having entered. */
#include "emu/core/sched/turn.h"

#include "emu/core/exec/gpu.h"
#include "emu/core/module/tenant.h"
#include "emu/core/module/variables.h"
#include "emu/core/os/report.h"
#include "emu/core/sched/lock.h"
#include "emu/support/arithmetic.h"

#include <string.h>

#define SHORTEST_TURN MILLISECOND

/* A turn lasts at least this many times as long as swapping the variables took. */
enum { SWAPS_PER_TURN = 10 };

static struct {
    atomic_int tenant;
    atomic_bool is_asking[CUSHIM_MAX_TENANTS];
    atomic_uint asking; /* how many are */
    unsigned users;
    uint64_t length, end; /* the end is 0 until it is first used */
    unsigned sleepers[CUSHIM_MAX_TENANTS];
    uint64_t turns_had[CUSHIM_MAX_TENANTS];
    pthread_cond_t passed;
} turn = {.length = SHORTEST_TURN, .passed = PTHREAD_COND_INITIALIZER};

int cushim_turn_tenant(void)
{
    return turn.tenant;
}

bool cushim_turn_is_wanted(void)
{
    return turn.asking && turn.asking > turn.is_asking[turn.tenant];
}

bool cushim_turn_is_over(void)
{
    return cushim_turn_is_wanted() && turn.end && cushim_nanoseconds() > turn.end;
}

void cushim_turn_ask(int tenant)
{
    turn.asking += !atomic_exchange(&turn.is_asking[tenant], true);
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

static void begin_turn(int tenant)
{
    uint64_t start = cushim_nanoseconds();
    if (!cushim_variables_make_resident(tenant) &&
        cushim_fault_raise(cushim_tenant_device(tenant), CUSHIM_FAULT_RESOURCES))
        cushim_report_error(NULL, "out of memory for each context's copy of the __device__ variables");
    turn.tenant = tenant;
    turn.is_asking[tenant] = false;
    turn.asking--;
    turn.length = larger(SHORTEST_TURN, SWAPS_PER_TURN * (cushim_nanoseconds() - start));
    turn.end = 0;
    /* The sleepers enter now, or they could miss every turn by waking late. */
    for (; turn.sleepers[tenant]; turn.sleepers[tenant]--)
        cushim_turn_enter();
    turn.turns_had[tenant]++;
    pthread_cond_broadcast(&turn.passed);
}

bool cushim_turn_pass(bool has_work)
{
    if (turn.users || !turn.asking || (has_work && !cushim_turn_is_over()))
        return false;
    int tenant = turn.tenant;
    do
        tenant = (tenant + 1) % CUSHIM_MAX_TENANTS;
    while (!turn.is_asking[tenant]);
    begin_turn(tenant);
    return true;
}

uint64_t cushim_turn_reserve(int tenant)
{
    turn.sleepers[tenant]++;
    cushim_turn_ask(tenant);
    return turn.turns_had[tenant];
}

void cushim_turn_await(int tenant, uint64_t reservation)
{
    while (turn.turns_had[tenant] == reservation)
        cushim_schedule_sleep(&turn.passed, 0);
}

void cushim_turn_forget(void)
{
    turn.asking = turn.users = 0;
    memset(turn.is_asking, 0, sizeof turn.is_asking);
    memset(turn.sleepers, 0, sizeof turn.sleepers);
}
