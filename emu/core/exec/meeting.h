/* meeting.h: where the lanes of a warp, and the warps of a block, wait for one another on fibers. */
#ifndef CUSHIM_CORE_MEETING_H
#define CUSHIM_CORE_MEETING_H

#include "emu/core/exec/fibers.h"

/* Waits for the live lanes of `mask` to ask for the same, and returns the caller's result. */
uint32_t cushim_meet(enum cushim_operation operation, uint32_t variant, uint32_t mask, uint64_t value,
                     uint32_t operand);

/* What a lane asks for, with its mask in the low half; and the results of a group that asks for one warp operation. */
uint64_t cushim_meeting_request(enum cushim_operation operation, uint32_t variant, uint32_t mask, uint32_t lane_bit);
void cushim_meeting_work_out(uint64_t request, struct cushim_lane *lanes, uint32_t group);

/* For the scheduler. */

/* A lane of the running warp has exited, which may be all that others were waiting for. */
void cushim_meeting_note_exit(struct cushim_fibers *fibers);
/* Tells each counting lane which lanes share its request, and makes them ready. */
void cushim_meeting_count_active(struct cushim_warp *warp);
/* Under a monitor, lets a warp operation that waits in vain go on with the lanes that it has. */
bool cushim_meeting_break_deadlock(struct cushim_fibers *fibers);
__attribute__((noreturn)) void cushim_meeting_report_deadlock(struct cushim_runner *runner);

#endif
