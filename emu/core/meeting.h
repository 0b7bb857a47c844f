/* meeting.h: where the lanes of a warp, and the warps of a block, wait for one another on fibers. */
#ifndef CUSHIM_CORE_MEETING_H
#define CUSHIM_CORE_MEETING_H

#include "emu/core/fibers.h"

enum cushim_operation {
    CUSHIM_OPERATION_SYNC,
    CUSHIM_OPERATION_SHUFFLE, /* the operand is the source lane */
    CUSHIM_OPERATION_BALLOT,
    CUSHIM_OPERATION_MATCH,
    CUSHIM_OPERATION_REDUCE,  /* the variant is an enum cushim_reduction */
    CUSHIM_OPERATION_BARRIER, /* the variant is its id, the value a vote, and the operand how many threads, or 0 */
    CUSHIM_OPERATION_ARRIVE,  /* the same, without waiting for other warps */
};

/* Waits for the live lanes of `mask` to ask for the same, and returns the caller's result. */
uint32_t cushim_meet(enum cushim_operation operation, uint32_t variant, uint32_t mask, uint64_t value,
                     uint32_t operand);

/* For the scheduler. */

/* A lane of the running warp has exited, which may be all that others were waiting for. */
void cushim_meeting_note_exit(struct cushim_fibers *fibers);
/* Tells each counting lane which lanes share its request, and makes them ready. */
void cushim_meeting_count_active(struct cushim_warp *warp);
/* Under a monitor, lets a warp operation that waits in vain go on with the lanes that it has. */
bool cushim_meeting_break_deadlock(struct cushim_fibers *fibers);
__attribute__((noreturn)) void cushim_meeting_report_deadlock(struct cushim_runner *runner);

#endif
