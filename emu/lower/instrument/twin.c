/* twin.c: with --twin, announce each access that may touch global memory, and each rounding, by the calls of
 * twin_abi.h.
 *
 * It comes before optimisation, which would move floats as integers, merge stores from different lines and lose the
 * padding of structs.
 *
 * Needs: kernels wrapped.  Leaves: functions inlined, so that an access in a toolkit header has its caller's line. */
#include "emu/abi/twin.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/passes.h"

#include <string.h>

/* A copy of a struct with more fields than this goes untyped. */
enum { MOST_FIELDS = 64 };

struct field {
    uint64_t offset, bytes;
    enum cushim_twin_type type;
};

typedef LIST(struct field) field_list;

static enum cushim_twin_type scalar_type(const struct ir *ir, LLVMTypeRef type)
{
    const LLVMTypeRef scalars[CUSHIM_TWIN_TYPES] = {
        [CUSHIM_TWIN_I8] = ir->i8,
        [CUSHIM_TWIN_I16] = ir->i16,
        [CUSHIM_TWIN_I32] = ir->i32,
        [CUSHIM_TWIN_I64] = ir->i64,
        [CUSHIM_TWIN_F16] = LLVMHalfTypeInContext(ir->context),
        [CUSHIM_TWIN_BF16] = LLVMBFloatTypeInContext(ir->context),
        [CUSHIM_TWIN_F32] = ir->f32,
        [CUSHIM_TWIN_F64] = ir->f64,
    };
    for (enum cushim_twin_type each = 0; each < CUSHIM_TWIN_TYPES; each++)
        if (scalars[each] == type)
            return each;
    const char *name = has_kind(type, LLVMStructTypeKind) ? LLVMGetStructName(type) : NULL;
    if (name && starts_with(name, "struct.__half"))
        return CUSHIM_TWIN_F16;
    if (name && starts_with(name, "struct.__nv_bfloat16"))
        return CUSHIM_TWIN_BF16;
    return has_kind(type, LLVMPointerTypeKind) ? CUSHIM_TWIN_POINTER : CUSHIM_TWIN_UNTYPED;
}

static void add_field(field_list *fields, struct field field)
{
    struct field *last = fields->count ? &fields->items[fields->count - 1] : NULL;
    if (last && last->type == field.type)
        last->bytes += field.bytes;
    else if (field.bytes)
        APPEND(fields, field);
}

/* Adds the runs of equal type, padding included, that make up a type. */
static void add_fields(const struct ir *ir, LLVMTypeRef type, uint64_t offset, field_list *fields)
{
    uint64_t at = offset, end = offset + size_of(ir, type);
    const char *name = has_kind(type, LLVMStructTypeKind) ? LLVMGetStructName(type) : NULL;
    if (scalar_type(ir, type) || (name && starts_with(name, "union."))) {
        add_field(fields, (struct field){offset, end - offset, scalar_type(ir, type)});
    } else if (has_kind(type, LLVMStructTypeKind)) {
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++) {
            uint64_t start = offset + LLVMOffsetOfElement(LLVMGetModuleDataLayout(ir->module), type, i);
            add_field(fields, (struct field){at, start - at, CUSHIM_TWIN_PADDING});
            add_fields(ir, LLVMStructGetTypeAtIndex(type, i), start, fields);
            at = start + size_of(ir, LLVMStructGetTypeAtIndex(type, i));
        }
        add_field(fields, (struct field){at, end - at, CUSHIM_TWIN_PADDING});
    } else if ((has_kind(type, LLVMArrayTypeKind) || has_kind(type, LLVMVectorTypeKind)) && end > offset) {
        for (; at < end && fields->count <= MOST_FIELDS; at += size_of(ir, LLVMGetElementType(type)))
            add_fields(ir, LLVMGetElementType(type), at, fields);
    } else {
        add_field(fields, (struct field){offset, end - offset, CUSHIM_TWIN_UNTYPED});
    }
}

/* What the source declared a pointer to point to, where the IR still shows it; else null. */
static LLVMTypeRef pointee_of(LLVMValueRef pointer)
{
    if (opcode_of(pointer) == LLVMAddrSpaceCast ||
        (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMAddrSpaceCast))
        return pointee_of(operand(pointer, 0));
    if (LLVMIsAAllocaInst(pointer))
        return LLVMGetAllocatedType(pointer);
    if (LLVMIsAGlobalVariable(pointer))
        return LLVMGlobalGetValueType(pointer);
    if (opcode_of(pointer) != LLVMGetElementPtr)
        return NULL;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
    for (unsigned i = 2; i < (unsigned)LLVMGetNumOperands(pointer); i++)
        type = has_kind(type, LLVMStructTypeKind) ? LLVMStructGetTypeAtIndex(type, constant_argument(pointer, i))
                                                  : LLVMGetElementType(type);
    return type;
}

/* Announcing an access to a local variable would keep it out of registers. */
static bool is_local(LLVMValueRef pointer)
{
    while (opcode_of(pointer) == LLVMGetElementPtr || opcode_of(pointer) == LLVMAddrSpaceCast)
        pointer = operand(pointer, 0);
    return LLVMIsAAllocaInst(pointer);
}

struct access {
    LLVMValueRef instruction, address;
    enum cushim_twin_action action;
    LLVMValueRef value; /* an atomic's operand, or null */
};

static LLVMValueRef bits_of(const struct ir *ir, LLVMValueRef value)
{
    LLVMTypeRef type = value ? LLVMTypeOf(value) : NULL;
    if (type == ir->f32 || type == ir->f64)
        value = build_cast(ir, LLVMBitCast, value, type == ir->f32 ? ir->i32 : ir->i64);
    return value && integer_bits(LLVMTypeOf(value)) ? build_resize(ir, value, ir->i64) : constant(ir->i64, 0);
}

static void announce(const struct ir *ir, const struct access *access, uint64_t offset, LLVMValueRef bytes,
                     enum cushim_twin_type type)
{
    if (is_local(access->address))
        return;
    LLVMValueRef address = LLVMBuildPointerCast(ir->builder, access->address, ir->pointer, "");
    build_call(ir, "cushim_twin_access", ir->void_type,
               VALUES(build_offset(ir, address, (int64_t)offset), bytes, constant(ir->i32, access->action),
                      constant(ir->i32, type), bits_of(ir, access->value),
                      constant_string(ir, site_of(access->instruction))));
}

static void announce_typed(const struct ir *ir, const struct access *access, LLVMTypeRef type)
{
    field_list fields = {0};
    add_fields(ir, type, 0, &fields);
    if (fields.count > MOST_FIELDS) {
        announce(ir, access, 0, constant(ir->i64, size_of(ir, type)), CUSHIM_TWIN_UNTYPED);
        return;
    }
    FOR_EACH (field, fields)
        announce(ir, access, field.offset, constant(ir->i64, field.bytes), field.type);
}

/* For memcpy, memmove and memset, whose operands are the target, the source or value, and the length. */
static void announce_bulk(const struct ir *ir, LLVMValueRef call, bool has_source)
{
    LLVMValueRef length = operand(call, 2);
    LLVMTypeRef type = NULL;
    for (unsigned side = 0; side <= has_source && LLVMIsAConstantInt(length); side++) {
        LLVMTypeRef pointee = pointee_of(operand(call, side));
        if (!type && pointee && size_of(ir, pointee) == LLVMConstIntGetZExtValue(length))
            type = pointee;
    }
    for (unsigned side = has_source + 1; side-- > 0;) {
        struct access access = {call, operand(call, side), side ? CUSHIM_TWIN_LOAD : CUSHIM_TWIN_STORE, NULL};
        if (type)
            announce_typed(ir, &access, type);
        else
            announce(ir, &access, 0, build_resize(ir, length, ir->i64), CUSHIM_TWIN_UNTYPED);
    }
}

static void announce_atomic(const struct ir *ir, LLVMValueRef atomic, enum cushim_twin_action action, unsigned value)
{
    struct access access = {atomic, operand(atomic, 0), action, operand(atomic, value)};
    if (action == CUSHIM_TWIN_COMPARE_SWAP)
        build_call(ir, "cushim_twin_expects", ir->void_type, VALUES(bits_of(ir, operand(atomic, 1))));
    announce_typed(ir, &access, LLVMTypeOf(access.value));
    if (LLVMGetFirstUse(atomic))
        build_call(ir, "cushim_twin_order_matters", ir->void_type, VALUES(constant_string(ir, site_of(atomic))));
}

static enum cushim_twin_action action_of(LLVMAtomicRMWBinOp operation)
{
    if (operation == LLVMAtomicRMWBinOpFAdd || operation == LLVMAtomicRMWBinOpFSub)
        return CUSHIM_TWIN_FLOAT_ADD;
    return operation == LLVMAtomicRMWBinOpXchg ? CUSHIM_TWIN_EXCHANGE : CUSHIM_TWIN_UPDATE;
}

static void instrument_call(const struct ir *ir, LLVMValueRef call)
{
    if (is_call_to(call, "llvm.memcpy") || is_call_to(call, "llvm.memmove")) {
        announce_bulk(ir, call, true);
    } else if (is_call_to(call, "llvm.memset")) {
        announce_bulk(ir, call, false);
    } else if (primitive_of(call) == PRIMITIVE_ATOMIC_ADD_FLOAT) {
        announce_atomic(ir, call, CUSHIM_TWIN_FLOAT_ADD, 1);
    } else if (is_call_to(call, "cushim_atomic_") && strstr(name_of(callee_of(call)), "_128")) {
        struct access access = {call, operand(call, 0), CUSHIM_TWIN_EXCHANGE, NULL};
        announce(ir, &access, 0, constant(ir->i64, 16), CUSHIM_TWIN_UNTYPED);
    } else if (is_call_to(call, "cushim_device_free")) { /* the block may be from the program's own device heap */
        LLVMSetOperand(call, 0, LLVMConstNull(ir->pointer));
    }
}

static LLVMValueRef instrument(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    (void)data;
    struct access access = {instruction, address_of(instruction), CUSHIM_TWIN_LOAD, NULL};
    switch (opcode_of(instruction)) {
    case LLVMLoad:
        announce_typed(ir, &access, LLVMTypeOf(instruction));
        break;
    case LLVMStore:
        access.action = CUSHIM_TWIN_STORE;
        announce_typed(ir, &access, LLVMTypeOf(operand(instruction, 0)));
        break;
    case LLVMAtomicRMW:
        announce_atomic(ir, instruction, action_of(LLVMGetAtomicRMWBinOp(instruction)), 1);
        break;
    case LLVMAtomicCmpXchg:
        announce_atomic(ir, instruction, CUSHIM_TWIN_COMPARE_SWAP, 2);
        break;
    case LLVMCall:
        instrument_call(ir, instruction);
        break;
    default:
        break;
    }
    return NULL;
}

/* Whether a call is to a function of the math library, or an intrinsic, whose result is rounded. */
static bool is_rounding_call(LLVMValueRef call)
{
    static const char *const exact[] = {"floor", "ceil",  "trunc",    "round",    "rint",      "nearbyint",   "min",
                                        "max",   "fabs",  "copysign", "saturate", "flush",     "_to_",        "modf",
                                        "logb",  "scalb", "ldexp",    "frexp",    "nextafter", "canonicalize"};
    LLVMValueRef callee = callee_of(call);
    if (!callee || !LLVMGetNumArgOperands(call) || LLVMTypeOf(operand(call, 0)) != LLVMTypeOf(call) ||
        !(starts_with(name_of(callee), "cushim_") || starts_with(name_of(callee), "llvm.")))
        return false;
    for (size_t i = 0; i < COUNT_OF(exact); i++)
        if (strstr(name_of(callee), exact[i]))
            return false;
    return true;
}

static LLVMValueRef announce_rounding(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    (void)data;
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMOpcode opcode = opcode_of(instruction);
    bool is_binary = opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul || opcode == LLVMFDiv;
    if ((type != ir->f32 && type != ir->f64) || !(is_binary || opcode == LLVMFPTrunc || is_rounding_call(instruction)))
        return NULL;
    LLVMValueRef result = build_copy(ir, instruction), words[2];
    for (unsigned i = 0; i < COUNT_OF(words); i++) {
        bool is_operand = (int)i < LLVMGetNumOperands(result) && LLVMTypeOf(operand(result, i)) == type;
        words[i] = bits_of(ir, is_operand ? operand(result, i) : result);
    }
    LLVMValueRef bits =
        build_call(ir, "cushim_twin_rounded", ir->i64,
                   VALUES(bits_of(ir, result), words[0], words[1], constant(ir->i32, scalar_type(ir, type))));
    return build_cast(ir, LLVMBitCast, build_resize(ir, bits, type == ir->f32 ? ir->i32 : ir->i64), type);
}

static void announce_padding(const struct ir *ir, const struct kernel *kernel)
{
    LLVMValueRef body = LLVMGetNamedFunction(ir->module, format_string("body.%s", kernel->name));
    position_at_entry(ir, kernel->run_thread);
    for (unsigned i = 0; i < LLVMCountParams(body); i++) {
        LLVMAttributeRef by_value = find_attribute(body, i + 1, "byval");
        field_list fields = {0};
        if (by_value)
            add_fields(ir, LLVMGetTypeAttributeValue(by_value), 0, &fields);
        bool is_empty = kernel->parameters.items[i].size == 1; /* an empty class, as far as the IR can tell */
        FOR_EACH (field, fields)
            if (field.type == CUSHIM_TWIN_PADDING || is_empty)
                build_call(ir, "cushim_twin_padding", ir->void_type,
                           VALUES(constant_string(ir, cushim_unmarked_symbol(kernel->name)), constant(ir->i32, i),
                                  constant(ir->i32, field.offset), constant(ir->i32, field.bytes)));
    }
}

void instrument_twin(struct unit *unit)
{
    const struct ir *ir = &unit->device;
    FOR_EACH (kernel, unit->kernels)
        announce_padding(ir, kernel);
    value_list functions = defined_functions(ir->module);
    FOR_EACH (function, functions) {
        remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
        /* Inlining infers nothing here, but clang has passed on what `const` and `pure` promise. */
        remove_attribute(function, LLVMAttributeFunctionIndex, "memory");
    }
    run_passes(&unit->target, ir->module,
               "function(mem2reg),always-inline,cgscc(inline),globaldce,function(mem2reg,adce)");
    rewrite_module(ir, instrument, NULL);
    rewrite_module(ir, announce_rounding, NULL);
}
