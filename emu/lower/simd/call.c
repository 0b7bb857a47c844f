/* call.c: widen calls: primitives, intrinsics that have a vector form, and lane by lane all the rest. */
#include "emu/lower/ir/thread_state.h"
#include "emu/lower/simd/callees.h"

#include <string.h>

enum { MOST_INTRINSIC_ARGUMENTS = 3 };

/* Each is overloaded on its first argument alone, and takes any argument of another type as a constant. */
static const char *const elementwise_intrinsics[] = {
    "abs.",        "smin.",       "smax.",
    "umin.",       "umax.",       "ctlz.",
    "cttz.",       "ctpop.",      "bswap.",
    "bitreverse.", "fshl.",       "fshr.",
    "sadd.",       "uadd.",       "ssub.",
    "usub.",       "sqrt.",       "fma.",
    "fabs.",       "copysign.",   "floor.",
    "ceil.",       "trunc.",      "rint.",
    "nearbyint.",  "round.",      "roundeven.",
    "minnum.",     "maxnum.",     "minimum.",
    "maximum.",    "is.fpclass.", "arithmetic.fence.",
};

static bool is_elementwise(LLVMValueRef call)
{
    for (size_t i = 0; is_call_to(call, "llvm.") && i < COUNT_OF(elementwise_intrinsics); i++)
        if (starts_with(name_of(callee_of(call)) + strlen("llvm."), elementwise_intrinsics[i]))
            return true;
    return false;
}

static LLVMValueRef widen_intrinsic(struct widener *w, LLVMValueRef call)
{
    const struct ir *ir = w->ir;
    LLVMValueRef arguments[MOST_INTRINSIC_ARGUMENTS];
    LLVMTypeRef type = LLVMTypeOf(operand(call, 0)), overload = wide_type(type);
    unsigned count = LLVMGetNumArgOperands(call);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef argument = operand(call, i);
        bool permits_poison = i > 0 && LLVMTypeOf(argument) == ir->i1 && type != ir->i1;
        if (LLVMTypeOf(argument) == type)
            arguments[i] = vector_of(w, argument);
        else
            arguments[i] = permits_poison ? constant(ir->i1, false) : argument;
    }
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(ir->module, LLVMGetIntrinsicID(callee_of(call)), &overload, 1);
    return LLVMBuildCall2(ir->builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
}

static LLVMValueRef rank_base(const struct widener *w)
{
    return build_with_constant(w->ir, LLVMMul, w->warp, LANES);
}

static LLVMValueRef thread_index_vector(const struct widener *w, unsigned axis)
{
    const struct wide *index = &w->thread_index[axis];
    if (index->vector)
        return index->vector;
    return build_vector(w, index->bases, shape_of_register(&w->version->geometry, CUSHIM_THREAD_X + axis));
}

/* The callee may ask which thread it is. */
static LLVMValueRef call_as_thread(struct lane_loop *loop, LLVMValueRef call)
{
    const struct widener *w = loop->w;
    const struct ir *ir = w->ir;
    LLVMValueRef thread = build_current_thread(ir);
    for (unsigned axis = 0; axis < 3; axis++)
        build_store(ir, LLVMBuildExtractElement(ir->builder, thread_index_vector(w, axis), loop->lane, ""),
                    build_thread_register_address(ir, thread, CUSHIM_THREAD_X + axis));
    build_store(ir, build_binary(ir, LLVMAdd, rank_base(w), loop->lane),
                build_thread_register_address(ir, thread, CUSHIM_THREAD_RANK));
    if (has_trait(call, HAS_SITE))
        build_set_place(ir, thread, call);
    return repeat_in_lane(loop, call);
}

static bool needs_thread(LLVMValueRef call)
{
    LLVMValueRef callee = callee_of(call);
    if (!callee || starts_with(name_of(callee), DEVICE_PREFIX))
        return true;
    /* The library's own slow paths only compute. */
    return LLVMIsDeclaration(callee) && starts_with(name_of(callee), "cushim_");
}

static struct wide widen_register(const struct widener *w, enum cushim_register which)
{
    if (which <= CUSHIM_THREAD_Z)
        return w->thread_index[which - CUSHIM_THREAD_X];
    if (which == CUSHIM_THREAD_RANK)
        return uniform_wide(rank_base(w));
    return uniform_wide(which == CUSHIM_LANE ? constant(w->ir->i32, 0) : w->registers[which]);
}

static LLVMValueRef build_dynamic_shared(const struct widener *w)
{
    const struct ir *ir = w->ir;
    if (w->version->vector_function)
        return build_load(ir, ir->pointer, build_offset(ir, w->block, offsetof(struct cushim_block, dynamic_shared)));
    return build_offset(ir, w->window, w->version->kernel->needs.dynamic_shared_offset);
}

struct wide widen_call(struct widener *w, LLVMValueRef call)
{
    if (has_trait(call, IS_NAMED_BARRIER))
        return widen_named_barrier(w, call);
    if (has_trait(call, WAITS) && primitive_of(call) != PRIMITIVE_SPIN)
        return widen_warp_primitive(w, call);
    if (callee_to_widen(w, call))
        return call_vector_function(w, call);
    switch (primitive_of(call)) {
    case PRIMITIVE_READ_REGISTER:
        return widen_register(w, constant_argument(call, 0));
    case PRIMITIVE_PARAMETERS:
        return uniform_wide(w->parameters);
    case PRIMITIVE_SHARED_WINDOW:
        return uniform_wide(w->window);
    case PRIMITIVE_DYNAMIC_SHARED:
        return uniform_wide(build_dynamic_shared(w));
    case PRIMITIVE_LOCAL:
        return uniform_wide(build_offset(w->ir, w->locals, constant_argument(call, 0)));
    case PRIMITIVE_SLOT_LOAD:
    case PRIMITIVE_SLOT_STORE:
    case PRIMITIVE_SUSPEND:
    case PRIMITIVE_GRID_BARRIER:
    case PRIMITIVE_BARRIER_VOTES:
    case PRIMITIVE_SPIN:
    case PRIMITIVE_YIELD:
    case PRIMITIVE_YIELDED_LANES:
        return widen_barrier_primitive(w, call);
    case PRIMITIVE_ALL_PRESENT:
    case PRIMITIVE_ENTER:
    case PRIMITIVE_STILL_WAITS:
        return widen_rendezvous_primitive(w, call);
    case PRIMITIVE_SPIN_BLOCK:
        build_set_place(w->ir, build_current_thread(w->ir), call);
        build_copy(w->ir, call);
        return (struct wide){0};
    case PRIMITIVE_TEXTURE:
        return (struct wide){.vector = widen_texture_read(w, call)};
    case PRIMITIVE_MBARRIER_ARRIVE:
        return widen_mbarrier_arrival(w, call);
    case PRIMITIVE_COUNT_STACK:
    case PRIMITIVE_ARGUMENT:
    case PRIMITIVE_OWN_ARGUMENT:
    case PRIMITIVE_RESULT:
    case PRIMITIVE_IS_BETTER_BY_LANE:
        return widen_callee_primitive(w, call);
    case PRIMITIVE_EVENT:
        return widen_event(w, call);
    case PRIMITIVE_ATOMIC_ADD_FLOAT:
        return (struct wide){.vector = widen_atomic(w, call)};
    default:
        break;
    }
    if (LLVMTypeOf(call) != w->ir->void_type && shape_of(w->region, call).level != VARYING)
        return repeat_on_bases(w, call);
    if (is_elementwise(call))
        return (struct wide){.vector = widen_intrinsic(w, call)};
    share_stack_count(w, call, true);
    LLVMValueRef results = for_each_lane(w, call, needs_thread(call) ? call_as_thread : repeat_in_lane, false);
    share_stack_count(w, call, false);
    return (struct wide){.vector = results};
}
