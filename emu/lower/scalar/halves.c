/* halves.c: make the CPU's instructions of the conversions in device/math/half.h, and leave out what a chain of them
 * does not need.
 *
 * Between two operations a half would be given the GPU's NaN, packed with another, unpacked and given it again:
 *
 *     h = narrow(x);  pair = h | g << 16;  y = widen(pair & 0xffff) + z;     to     y = (float)(_Float16)x + z;
 *
 * So each half that is widened is traced, through pairs, phis and selects, to the float that it was made of. Only a NaN
 * whose bits can be seen is made the GPU's.
 *
 * Needs: calls inlined, and variables in registers. */
#include "emu/lower/ir/primitives.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/passes.h"

enum { HALF_BITS = 16, HALVES_IN_WORD = 4, GPU_NAN = 0x7fffffff };

/* One of the halves in an integer, counted from its low end. The integer is null if all of the half's bits are 0. */
struct field {
    LLVMValueRef integer;
    unsigned index;
};

struct tracer {
    const struct ir *ir;
    /* By a field's index, from its integer to its float, and to whether it can come from a narrowing. */
    struct map floats[HALVES_IN_WORD], is_narrowed[HALVES_IN_WORD], is_visited[HALVES_IN_WORD];
};

/* The instructions */

/* Or LLVM would compare and compute in halves, which x86 does one lane at a time. */
static LLVMValueRef fenced(const struct ir *ir, LLVMValueRef real)
{
    return LLVMIsAConstant(real) ? real : build_intrinsic(ir, "llvm.arithmetic.fence", VALUES(real));
}

static LLVMValueRef build_widened(const struct ir *ir, LLVMValueRef half)
{
    return fenced(ir, build_cast(ir, LLVMFPExt, half, ir->f32));
}

static LLVMValueRef build_narrowed(const struct ir *ir, LLVMValueRef real)
{
    return build_cast(ir, LLVMFPTrunc, fenced(ir, real), LLVMHalfTypeInContext(ir->context));
}

static LLVMValueRef with_gpu_nan(const struct ir *ir, LLVMValueRef real)
{
    return build_select(ir, LLVMBuildFCmp(ir->builder, LLVMRealUNO, real, real, ""),
                        LLVMConstBitCast(constant(ir->i32, GPU_NAN), ir->f32), real);
}

/* Where a half's bits come from */

static unsigned halves_in(LLVMValueRef value)
{
    unsigned bits = integer_bits(LLVMTypeOf(value));
    return bits % HALF_BITS || bits > HALVES_IN_WORD * HALF_BITS ? 0 : bits / HALF_BITS;
}

static struct field trace(struct field field, unsigned depth)
{
    const struct field zero = {0};
    LLVMValueRef value = field.integer;
    if (field.index >= halves_in(value))
        return zero;
    if (!depth-- || !HAS_OPCODE(value, LLVMTrunc, LLVMZExt, LLVMShl, LLVMLShr, LLVMAnd, LLVMOr) ||
        !halves_in(operand(value, 0)))
        return field;
    struct field inner = {operand(value, 0), field.index};
    if (LLVMIsACastInst(value))
        return trace(inner, depth);
    if (opcode_of(value) == LLVMOr) {
        struct field left = trace(inner, depth), right = trace((struct field){operand(value, 1), field.index}, depth);
        return !left.integer ? right : !right.integer ? left : field;
    }
    if (!LLVMIsAConstantInt(operand(value, 1)))
        return field;
    uint64_t number = LLVMConstIntGetZExtValue(operand(value, 1));
    if (opcode_of(value) == LLVMAnd) {
        uint16_t kept = (uint16_t)(number >> field.index * HALF_BITS);
        return kept == UINT16_MAX ? trace(inner, depth) : kept ? field : zero;
    }
    if (number % HALF_BITS || number / HALF_BITS >= halves_in(value))
        return field;
    unsigned moved = (unsigned)number / HALF_BITS;
    if (opcode_of(value) == LLVMLShr)
        return trace((struct field){inner.integer, field.index + moved}, depth);
    return moved > field.index ? zero : trace((struct field){inner.integer, field.index - moved}, depth);
}

static struct field source_of(struct field field)
{
    enum { DEEPEST_PACKING = 8 };
    return trace(field, DEEPEST_PACKING);
}

static struct field source_of_operand(struct field choice, unsigned index)
{
    return source_of((struct field){operand(choice.integer, index), choice.index});
}

/* A guess, since a way round a loop does not count. */
static bool can_be_narrowed(struct tracer *tracer, struct field field)
{
    if (!field.integer || !is_choice(field.integer))
        return field.integer && primitive_of(field.integer) == PRIMITIVE_NARROW_TO_HALF;
    if (set_add(&tracer->is_visited[field.index], field.integer))
        for (int i = opcode_of(field.integer) == LLVMSelect; i < LLVMGetNumOperands(field.integer); i++)
            if (can_be_narrowed(tracer, source_of_operand(field, i)))
                set_add(&tracer->is_narrowed[field.index], field.integer);
    return map_get(&tracer->is_narrowed[field.index], field.integer);
}

/* Its float */

static LLVMValueRef float_of(struct tracer *tracer, struct field field, LLVMValueRef user);

static LLVMValueRef float_of_phi(struct tracer *tracer, struct field field)
{
    LLVMValueRef phi = field.integer;
    position_before(tracer->ir, phi);
    LLVMValueRef real = LLVMBuildPhi(tracer->ir->builder, tracer->ir->f32, "");
    map_put(&tracer->floats[field.index], phi, real);
    SCOPED struct map by_block = {0}; /* a switch may come here twice */
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        if (!map_get(&by_block, from))
            map_put(&by_block, from, float_of(tracer, source_of_operand(field, i), LLVMGetBasicBlockTerminator(from)));
        add_incoming(real, map_get(&by_block, from), from);
    }
    return real;
}

/* With any NaN for a NaN. Bits from elsewhere are widened just before their user. */
static LLVMValueRef float_of(struct tracer *tracer, struct field field, LLVMValueRef user)
{
    const struct ir *ir = tracer->ir;
    LLVMValueRef value = field.integer;
    if (!value)
        return LLVMConstNull(ir->f32);
    if (!can_be_narrowed(tracer, field)) {
        position_before(ir, user);
        value = build_resize(ir, build_with_constant(ir, LLVMLShr, value, (uint64_t)field.index * HALF_BITS), ir->i16);
        return build_widened(ir, build_cast(ir, LLVMBitCast, value, LLVMHalfTypeInContext(ir->context)));
    }
    LLVMValueRef real = map_get(&tracer->floats[field.index], value);
    if (real)
        return real;
    if (opcode_of(value) == LLVMPHI)
        return float_of_phi(tracer, field);
    if (opcode_of(value) == LLVMSelect) {
        LLVMValueRef yes = float_of(tracer, source_of_operand(field, 1), value);
        LLVMValueRef no = float_of(tracer, source_of_operand(field, 2), value);
        position_before(ir, value);
        real = build_select(ir, operand(value, 0), yes, no);
    } else {
        position_before(ir, value);
        real = build_widened(ir, build_narrowed(ir, operand(value, 0)));
    }
    map_put(&tracer->floats[field.index], value, real);
    return real;
}

/* Whose NaNs can be seen */

static bool passes_nans_on(LLVMValueRef value)
{
    return HAS_OPCODE(value, LLVMFAdd, LLVMFSub, LLVMFMul, LLVMFDiv, LLVMFNeg, LLVMPHI, LLVMSelect, LLVMFreeze) ||
           CALLS_ANY(value, "llvm.fma.", "llvm.fabs.", "llvm.sqrt.", "llvm.floor.", "llvm.ceil.", "llvm.trunc.",
                     "llvm.rint.", "llvm.roundeven.");
}

static bool hides_nans(LLVMValueRef user)
{
    return HAS_OPCODE(user, LLVMFCmp, LLVMFPToSI, LLVMFPToUI) || primitive_of(user) == PRIMITIVE_NARROW_TO_HALF;
}

static struct map find_visible_floats(const struct ir *ir, LLVMValueRef function)
{
    struct map visible = {0};
    SCOPED value_list users = {0};
    FOR_EACH_IN_FUNCTION (instruction, function)
        if (!passes_nans_on(instruction) && !hides_nans(instruction))
            APPEND(&users, instruction);
    FOR_EACH (user, users)
        for (int i = 0; i < LLVMGetNumOperands(user); i++) {
            LLVMValueRef value = operand(user, i);
            if (LLVMTypeOf(value) == ir->f32 && set_add(&visible, value) && passes_nans_on(value))
                APPEND(&users, value);
        }
    return visible;
}

/* The pass */

static bool is_widening(LLVMValueRef value)
{
    return primitive_of(value) == PRIMITIVE_WIDEN_HALF || primitive_of(value) == PRIMITIVE_WIDEN_HALF_LOOSELY;
}

/* Returns whether the function had any. */
static bool expand_conversions(const struct ir *ir, LLVMValueRef function)
{
    SCOPED value_list widenings = {0}, narrowings = {0};
    FOR_EACH_IN_FUNCTION (instruction, function)
        if (is_widening(instruction))
            APPEND(&widenings, instruction);
        else if (primitive_of(instruction) == PRIMITIVE_NARROW_TO_HALF)
            APPEND(&narrowings, instruction);
    if (!widenings.count && !narrowings.count)
        return false;

    SCOPED struct map visible = find_visible_floats(ir, function);
    struct tracer tracer = {.ir = ir};
    FOR_EACH (call, widenings) {
        LLVMValueRef real = float_of(&tracer, source_of((struct field){operand(call, 0), 0}), call);
        position_before(ir, call);
        bool shows_nan = primitive_of(call) == PRIMITIVE_WIDEN_HALF && map_get(&visible, call);
        LLVMReplaceAllUsesWith(call, shows_nan ? with_gpu_nan(ir, real) : real);
    }
    FOR_EACH (call, widenings)
        LLVMInstructionEraseFromParent(call);
    FOR_EACH (call, narrowings) {
        position_before(ir, call);
        replace_instruction(
            call, build_cast(ir, LLVMBitCast, build_narrowed(ir, with_gpu_nan(ir, operand(call, 0))), ir->i16));
    }
    for (unsigned i = 0; i < HALVES_IN_WORD; i++) {
        map_clear(&tracer.floats[i]);
        map_clear(&tracer.is_narrowed[i]);
        map_clear(&tracer.is_visited[i]);
    }
    return true;
}

void expand_half_conversions(struct unit *unit)
{
    SCOPED value_list changed = {0};
    FOR_EACH_OF (function, defined_functions(unit->device.module))
        if (expand_conversions(&unit->device, function))
            APPEND(&changed, function);
    run_passes(&unit->target, unit->device.module, "strip-dead-prototypes");
    /* The bits that a loop no longer carries are packed after it. */
    if (!unit->options.debug)
        run_passes_on(&unit->target, changed, "early-cse,adce,loop-mssa(licm),instsimplify");
}
