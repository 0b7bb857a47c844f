/* readers.c: hands the events that instrumented code emits to each reader. */
#include "emu/core/exec/readers.h"

#include "emu/core/exec/runner.h"
#include "emu/support/arithmetic.h"

struct cushim_readers cushim_readers;

static struct cushim_answer emit_as_event(struct cushim_site *site, char *address, const char *root, uint64_t extent,
                                          uint64_t value, uint64_t operand)
{
    uint32_t lane = cushim_current_thread->rank % CUSHIM_WARP_SIZE;
    struct cushim_event event;
    event.site = site;
    event.warp = cushim_current_thread->rank / CUSHIM_WARP_SIZE;
    event.lanes = UINT32_C(1) << lane;
    event.addresses[lane] = address;
    event.roots[lane] = root;
    event.extents[lane] = extent;
    event.values[lane] = value;
    event.operands[lane] = operand;
    cushim_emit(&event);
    return (struct cushim_answer){event.addresses[lane], event.operands[lane]};
}

static cushim_lane_reader *emit_lane = emit_as_event;

bool cushim_subscribe(const struct cushim_reader *reader)
{
    if (cushim_readers.count == CUSHIM_MOST_READERS)
        return false;
    emit_lane = !cushim_readers.count && reader->read_lane ? reader->read_lane : emit_as_event;
    cushim_readers.report_faults |= reader->reports_faults;
    cushim_readers.items[cushim_readers.count++] = reader;
    return true;
}

struct cushim_answer cushim_emit_lane(struct cushim_site *site, char *address, const char *root, uint64_t extent,
                                      uint64_t value, uint64_t operand)
{
    return emit_lane(site, address, root, extent, value, operand);
}

void cushim_emit(struct cushim_event *event)
{
    CUSHIM_TELL_READERS(read, event);
}

void cushim_emit_barrier(void)
{
    CUSHIM_TELL_READERS(barrier_opens, &(struct cushim_opening){0, UINT32_MAX, UINT32_MAX, .is_for_all = true});
}

/* As on fibers, lanes with equal masks make a group, and one that its own mask omits is alone. */
void cushim_emit_collective(uint32_t operation, uint32_t warp, uint32_t lanes, const uint32_t *masks)
{
    while (lanes) {
        uint32_t first = lanes & -lanes, mask = masks[lowest_bit(lanes)];
        struct cushim_collective collective = {operation, warp, first, .mask = mask & first ? mask : first};
        FOR_EACH_BIT (lane, lanes & collective.mask)
            collective.lanes |= (uint32_t)(masks[lane] == mask) << lane;
        CUSHIM_TELL_READERS(collective_ends, &collective);
        lanes &= ~collective.lanes;
    }
}

bool cushim_shield_kernel(bool is_shielded)
{
    struct cushim_runner *runner = cushim_current_runner();
    bool was_shielded = runner->is_shielded;
    cushim_runner_shield(runner, is_shielded);
    return was_shielded;
}

bool cushim_is_on_kernel_stack(const void *address)
{
    return cushim_context_holds(cushim_current_runner()->context, address);
}
