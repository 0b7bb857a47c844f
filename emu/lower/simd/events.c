/* events.c: widen the events of instrumented code into one call for the warp, and tell the readers of the barriers and
 * collectives that lockstep does without the core. */
#include "emu/abi/events.h"
#include "emu/lower/ir/thread_state.h"
#include "emu/lower/simd/widen.h"

#include <assert.h>

/* Where each argument from EVENT_ADDRESS on has its 32 values. */
static const int64_t columns[] = {
    offsetof(struct cushim_event, addresses), offsetof(struct cushim_event, roots),
    offsetof(struct cushim_event, extents),   offsetof(struct cushim_event, values),
    offsetof(struct cushim_event, operands),
};

static bool is_instrumented(const struct widener *w)
{
    return w->version->options->check || w->version->options->twin;
}

static LLVMValueRef column_of(const struct widener *w, enum event_argument argument)
{
    return build_offset(w->ir, w->event, columns[argument - EVENT_ADDRESS]);
}

static LLVMValueRef add_answer(const struct widener *w, LLVMValueRef answers, unsigned member,
                               enum event_argument argument)
{
    LLVMValueRef vector = build_load(w->ir, member_type(LLVMTypeOf(answers), member), column_of(w, argument));
    LLVMSetAlignment(vector, BUFFER_ALIGNMENT);
    return LLVMBuildInsertValue(w->ir->builder, answers, vector, member, "");
}

struct wide widen_event(struct widener *w, LLVMValueRef call)
{
    const struct ir *ir = w->ir;
    assert(LLVMIsAConstant(operand(call, EVENT_SITE)));
    if (!w->event)
        w->event = build_buffer(ir, sizeof(struct cushim_event), BUFFER_ALIGNMENT);
    LLVMValueRef wanted = LLVMBuildFreeze(ir->builder, bits_of(w, operand(call, EVENT_CONDITION)), "");
    LLVMValueRef lanes = build_binary(ir, LLVMAnd, w->mask, wanted);
    bool is_conditional = operand(call, EVENT_CONDITION) != constant(ir->i1, true);
    struct choice choice = is_conditional ? begin_if(ir, build_is_nonzero(ir, lanes), UNLIKELY) : (struct choice){0};
    for (enum event_argument i = EVENT_ADDRESS; i < EVENT_ARGUMENTS; i++)
        if (!LLVMIsUndef(operand(call, i)))
            LLVMSetAlignment(build_store(ir, vector_of(w, operand(call, i)), column_of(w, i)), BUFFER_ALIGNMENT);
    build_store(ir, operand(call, EVENT_SITE), build_offset(ir, w->event, offsetof(struct cushim_event, site)));
    build_store(ir, w->warp, build_offset(ir, w->event, offsetof(struct cushim_event, warp)));
    build_store(ir, lanes, build_offset(ir, w->event, offsetof(struct cushim_event, lanes)));
    build_call(ir, "cushim_emit", ir->void_type, VALUES(w->event));
    if (is_conditional)
        end_if(ir, &choice, NULL);

    LLVMValueRef answers = LLVMConstNull(wide_type(LLVMTypeOf(call)));
    return (struct wide){.vector = add_answer(w, add_answer(w, answers, 0, EVENT_ADDRESS), 1, EVENT_OPERAND)};
}

void emit_barrier_event(const struct widener *w)
{
    if (is_instrumented(w))
        build_call(w->ir, "cushim_emit_barrier", w->ir->void_type, NULL, 0);
}

void emit_collective_event(struct widener *w, LLVMValueRef call)
{
    const struct ir *ir = w->ir;
    if (!is_instrumented(w))
        return;
    LLVMValueRef masks = spill_vector(w, vector_of(w, operand(call, 0)), 0);
    build_call(ir, "cushim_emit_collective", ir->void_type,
               VALUES(constant(ir->i32, collective_operation(call)), w->warp, w->mask, masks));
}

void note_warp_for_events(const struct widener *w)
{
    const struct ir *ir = w->ir;
    if (is_instrumented(w))
        build_store(ir, build_with_constant(ir, LLVMMul, w->warp, LANES),
                    build_thread_register_address(ir, build_current_thread(ir), CUSHIM_THREAD_RANK));
}
