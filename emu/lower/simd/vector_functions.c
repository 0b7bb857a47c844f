/* vector_functions.c: call a function once for all active lanes, and build the wide code that is called.
 *
 *     r = f(p, x)      with p uniform      is      r = simd.f(mask, warp, block, depth, room, p, <32 x float> x)
 *
 * A function gets a variant for each set of its arguments' shapes that some call has, so what is uniform in the caller
 * stays so. All active lanes of a call have come by the same chain of calls, and so share one count of the stack.
 *
 * Needs: the callees' regions.  Leaves: each variant among the versions, with nothing but its entry. */
#include "emu/lower/simd/callees.h"

#include "emu/lower/ir/thread_state.h"
#include "emu/lower/passes.h"
#include "emu/lower/simd/block.h"

/* `depth` is an estimate of the stack that vector functions have taken so far, and `room` what a GPU's would have left.
 */
enum parameter { MASK, WARP, BLOCK, DEPTH, ROOM, FIRST_ARGUMENT };
enum { SPILL_BYTES = 4096 };

/* In the caller */

struct callee *callee_to_widen(const struct widener *w, LLVMValueRef call)
{
    if (!w->version->callees || !calls_users_function(call) || has_mark(call, BY_LANE))
        return NULL;
    return map_get(&w->version->callees->by_function, callee_of(call));
}

/* A recursion may give an integer new offsets at every level. */
static struct shape passed_shape(const struct widener *w, LLVMValueRef argument)
{
    struct shape shape = shape_of(w->region, argument);
    if (shape.level > PER_WARP || (shape.offsets && LLVMTypeOf(argument) != w->ir->pointer))
        return varying_shape;
    return (struct shape){.level = PER_WARP, .offsets = shape.offsets};
}

static struct vector_function *find_variant(const struct callee *callee, const struct shape *shapes)
{
    FOR_EACH (variant, callee->variants) {
        bool fits = true;
        for (unsigned i = 0; i < LLVMCountParams(callee->function); i++)
            fits &= same_shape(variant->shapes[i], shapes[i]);
        if (fits)
            return variant;
    }
    return NULL;
}

static struct vector_function *declare_variant(const struct widener *w, struct callee *callee, struct shape *shapes)
{
    const struct ir *ir = w->ir;
    SCOPED LIST(LLVMTypeRef) types = {0};
    for (enum parameter parameter = MASK; parameter < FIRST_ARGUMENT; parameter++)
        APPEND(&types, parameter == BLOCK ? ir->pointer : ir->i32);
    for (unsigned i = 0; i < LLVMCountParams(callee->function); i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(callee->function, i));
        APPEND(&types, shapes[i].level == VARYING ? storage_type(w, type, varying_shape) : type);
    }
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(callee->function));
    result = result == ir->void_type ? result : storage_type(w, result, varying_shape);

    struct vector_function *variant = allocate(1, sizeof *variant);
    const char *name = format_string("simd.%s", name_of(callee->function) + sizeof DEVICE_PREFIX - 1);
    *variant = (struct vector_function){
        callee, shapes,
        .code = LLVMAddFunction(ir->module, name, LLVMFunctionType(result, types.items, types.count, false))};
    APPEND(&callee->variants, variant);
    APPEND(&w->version->callees->called, variant);
    return variant;
}

static struct vector_function *variant_for(const struct widener *w, LLVMValueRef call)
{
    struct callee *callee = callee_to_widen(w, call);
    unsigned count = LLVMGetNumArgOperands(call);
    struct shape *shapes = allocate(count, sizeof *shapes);
    for (unsigned i = 0; i < count; i++)
        shapes[i] = passed_shape(w, operand(call, i));
    if (!find_variant(callee, shapes) && callee->variants.count >= MOST_VARIANTS)
        for (unsigned i = 0; i < count; i++)
            shapes[i] = varying_shape;
    struct vector_function *variant = find_variant(callee, shapes);
    return variant ? variant : declare_variant(w, callee, shapes);
}

/* Between a value's vector and what a call passes, which for an i1 is its bits. */
static LLVMValueRef passed_vector(const struct widener *w, LLVMValueRef value)
{
    return LLVMTypeOf(value) == w->ir->i1 ? bits_of(w, value) : vector_of(w, value);
}

static struct wide received_vector(const struct widener *w, LLVMValueRef passed, LLVMTypeRef type)
{
    return (struct wide){.vector = type == w->ir->i1 ? bits_to_vector(w, passed) : passed};
}

static LLVMValueRef depth_of(const struct widener *w)
{
    const struct vector_function *own = w->version->vector_function;
    return own ? LLVMGetParam(own->code, DEPTH) : constant(w->ir->i32, 0);
}

static LLVMValueRef build_limit(const struct ir *ir)
{
    return build_primitive(ir, PRIMITIVE_STACK_LIMIT, ir->i32, NULL, 0);
}

static LLVMValueRef room_of(const struct widener *w)
{
    const struct vector_function *own = w->version->vector_function;
    return own ? build_load(w->ir, w->ir->i32, own->room) : build_limit(w->ir);
}

void share_stack_count(const struct widener *w, LLVMValueRef call, bool is_before)
{
    const struct ir *ir = w->ir;
    if (!w->version->vector_function || !calls_device_code(call) ||
        (callee_of(call) && !is_call_to(call, DEVICE_PREFIX)))
        return;
    LLVMValueRef counted = build_binary(ir, LLVMSub, build_limit(ir), room_of(w));
    build_primitive(ir, PRIMITIVE_COUNT_STACK, ir->void_type,
                    VALUES(is_before ? counted : LLVMBuildNeg(ir->builder, counted, "")));
}

struct wide call_vector_function(struct widener *w, LLVMValueRef call)
{
    const struct ir *ir = w->ir;
    const struct vector_function *variant = variant_for(w, call);
    SCOPED value_list arguments = {0};
    APPEND(&arguments, w->mask);
    APPEND(&arguments, w->warp);
    APPEND(&arguments, w->block);
    APPEND(&arguments,
           build_with_constant(ir, LLVMAdd, depth_of(w), variant->callee->version.local_bytes + SPILL_BYTES));
    APPEND(&arguments, room_of(w));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        APPEND(&arguments, variant->shapes[i].level == VARYING ? passed_vector(w, operand(call, i))
                                                               : base_of(w, operand(call, i), 0));
    LLVMValueRef result = LLVMBuildCall2(ir->builder, LLVMGlobalGetValueType(variant->code), variant->code,
                                         arguments.items, arguments.count, "");
    return received_vector(w, result, LLVMTypeOf(call));
}

/* In the callee */

struct shape shape_of_argument(const struct version *version, unsigned index)
{
    return version->vector_function->shapes[index];
}

/* Scalar frames are far smaller, so a deep recursion goes on in those. */
static LLVMValueRef is_better_by_lane(const struct widener *w)
{
    const struct ir *ir = w->ir;
    LLVMValueRef lanes = build_intrinsic(ir, "llvm.ctpop", VALUES(w->mask));
    return build_binary(ir, LLVMOr, build_compare(ir, LLVMIntULT, lanes, constant(ir->i32, FEWEST_LANES_IN_CALL)),
                        build_compare(ir, LLVMIntUGT, depth_of(w), constant(ir->i32, MOST_STACK_OF_VECTOR_FUNCTIONS)));
}

static void count_frame(const struct widener *w, LLVMValueRef bytes)
{
    const struct ir *ir = w->ir;
    LLVMValueRef room = build_binary(ir, LLVMSub, room_of(w), bytes);
    build_store(ir, room, w->version->vector_function->room);
    if (LLVMConstIntGetSExtValue(bytes) < 0)
        return;
    struct choice choice = begin_if(ir, build_compare(ir, LLVMIntSLT, room, constant(ir->i32, 0)), UNLIKELY);
    mark_call(build_call(ir, "cushim_stack_overflow", ir->void_type, NULL, 0), "noreturn");
    end_if(ir, &choice, NULL);
}

struct wide widen_callee_primitive(struct widener *w, LLVMValueRef call)
{
    const struct vector_function *own = w->version->vector_function;
    if (primitive_of(call) == PRIMITIVE_IS_BETTER_BY_LANE)
        return uniform_wide(is_better_by_lane(w));
    if (primitive_of(call) == PRIMITIVE_COUNT_STACK) {
        count_frame(w, operand(call, 0));
        return (struct wide){0};
    }
    if (primitive_of(call) == PRIMITIVE_RESULT) {
        build_store(w->ir, passed_vector(w, operand(call, 0)), own->result);
        return (struct wide){0};
    }
    unsigned index = constant_argument(call, 0);
    LLVMValueRef passed = LLVMGetParam(own->code, FIRST_ARGUMENT + index);
    return own->shapes[index].level == VARYING ? received_vector(w, passed, LLVMTypeOf(call)) : uniform_wide(passed);
}

static void build_code(const struct ir *ir, struct vector_function *variant)
{
    struct version *version = &variant->callee->version;
    LLVMValueRef code = variant->code;
    version->vector_function = variant;
    find_shapes(ir, version);

    LLVMSetLinkage(code, LLVMInternalLinkage);
    add_attribute(code, LLVMAttributeFunctionIndex, "nounwind", 0);
    position_at_end(ir, LLVMAppendBasicBlockInContext(ir->context, code, "entry"));
    LLVMSetCurrentDebugLocation2(ir->builder, NULL);
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(code));
    variant->result = type == ir->void_type ? NULL : build_variable(ir, type);
    variant->room = build_variable(ir, ir->i32);
    build_store(ir, LLVMGetParam(code, ROOM), variant->room);

    struct block_state state = {0};
    struct widener w = begin_widening(ir, version, LLVMGetParam(code, BLOCK), &state);
    w.warp = LLVMGetParam(code, WARP);
    w.locals = state.locals;
    find_thread_indices(&w);
    widen_region(&w, version->regions.items[0], LLVMGetParam(code, MASK));
    if (variant->result)
        LLVMBuildRet(ir->builder, build_load(ir, type, variant->result));
    else
        LLVMBuildRetVoid(ir->builder);
    forget_shapes(version);
}

void build_vector_functions(struct unit *unit)
{
    /* Each may call for more. */
    FOR_EACH (variant, unit->callees->called) {
        build_code(&unit->device, variant);
        const struct version *model = &variant->callee->version;
        struct version *done = allocate(1, sizeof *done);
        *done = (struct version){
            .kernel = model->kernel, .options = model->options, .target = model->target, .entry = variant->code};
        APPEND(&unit->versions, done);
    }
    FOR_EACH (callee, unit->callees->all)
        LLVMDeleteFunction(callee->version.regions.items[0]->function);
}
