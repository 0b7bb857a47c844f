/* presence.c: widen what rendezvous.c leaves: the test that a mask's lanes are present, and the wait if they are not.
 */
#include "emu/lower/emit/thread_state.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/simd/block.h"

static LLVMValueRef spill(struct widener *w, LLVMValueRef value, size_t number)
{
    LLVMValueRef buffer = scratch_buffer(w, number);
    LLVMSetAlignment(build_store(w->ir, vector_of(w, value), buffer), BUFFER_ALIGNMENT);
    return buffer;
}

static LLVMValueRef are_all_present(struct widener *w, LLVMValueRef mask)
{
    const struct ir *ir = w->ir;
    if (!is_partition(w->region, mask))
        return build_is_nonzero(ir, build_call(ir, "cushim_masks_agree", ir->i32, VALUES(spill(w, mask, 0), w->mask)));
    LLVMValueRef named = lanes_named(w, mask);
    return build_compare(ir, LLVMIntEQ, build_binary(ir, LLVMAnd, named, w->mask), named);
}

static void enter(struct widener *w, LLVMValueRef call)
{
    LLVMValueRef arguments[] = {base_of(w, operand(call, 0), 0), w->mask, operand(call, 1), operand(call, 2), 0, 0, 0};
    for (size_t i = 0; i < 3; i++)
        arguments[4 + i] = spill(w, operand(call, 3 + i), i);
    build_call(w->ir, "cushim_rendezvous_enter", w->ir->void_type, arguments, COUNT_OF(arguments));
}

/* The call starts a piece, so every lane that may yet come is either active or paused. */
static LLVMValueRef settle(struct widener *w, LLVMValueRef call)
{
    const struct ir *ir = w->ir;
    LLVMValueRef running = build_binary(ir, LLVMOr, w->mask, build_load(ir, ir->i32, paused_address(w)));
    build_set_site(ir, build_current_thread(ir), site_of(call));
    LLVMValueRef table = base_of(w, operand(call, 0), 0);
    LLVMValueRef waiting = build_call(ir, "cushim_rendezvous_settle", ir->i32, VALUES(table, running));
    note_absent(w, call, constant(ir->i32, 0),
                build_load(ir, ir->i32, build_offset(ir, table, offsetof(struct cushim_rendezvous, absent))));
    return waiting;
}

struct wide widen_rendezvous_primitive(struct widener *w, LLVMValueRef call)
{
    if (primitive_of(call) == PRIMITIVE_ALL_PRESENT)
        return uniform_wide(are_all_present(w, operand(call, 0)));
    if (primitive_of(call) == PRIMITIVE_STILL_WAITS)
        return (struct wide){.vector = bits_to_vector(w, settle(w, call))};
    enter(w, call);
    return (struct wide){0};
}
