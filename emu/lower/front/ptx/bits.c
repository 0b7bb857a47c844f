/* bits.c: logic, shifts, bit counts, bit fields and byte permutes. */
#include "emu/lower/front/ptx/translator.h"

static LLVMValueRef invert(const struct translator *t, LLVMValueRef value)
{
    return LLVMBuildNot(t->ir->builder, value, "");
}

/* Each bit from `ones` where the mask has a one, else from `zeros`. */
static LLVMValueRef blend(const struct translator *t, LLVMValueRef mask, LLVMValueRef ones, LLVMValueRef zeros)
{
    LLVMValueRef chosen = build_binary(t->ir, LLVMAnd, mask, ones);
    return build_binary(t->ir, LLVMOr, chosen, build_binary(t->ir, LLVMAnd, invert(t, mask), zeros));
}

/* All ones, or all zeros, after one bit of a value. */
static LLVMValueRef broadcast_bit(const struct translator *t, LLVMValueRef value, unsigned bit)
{
    return build_cast(t->ir, LLVMSExt, extract_part(t, value, 1, bit), LLVMTypeOf(value));
}

static LLVMValueRef low_mask(const struct translator *t, LLVMValueRef length)
{
    return invert(t, build_binary(t->ir, LLVMShl, LLVMConstAllOnes(LLVMTypeOf(length)), length));
}

void translate_logic(struct translator *t)
{
    const struct ptx_type *type = take_type(t);
    LLVMValueRef a = read_source(t, 1, type);
    write_result(t, type, build_binary(t->ir, t->variant, a, read_source(t, 2, type)));
}

void translate_not(struct translator *t)
{
    const struct ptx_type *type = take_type(t);
    write_result(t, type, invert(t, read_source(t, 1, type)));
}

void translate_cnot(struct translator *t)
{
    write_result(t, &ptx_pred, LLVMBuildIsNull(t->ir->builder, read_source(t, 1, take_type(t)), ""));
}

/* Bit 4a + 2b + c of the table is the result. The tree of blends folds away, since the table is constant. */
void translate_lop3(struct translator *t)
{
    const struct ptx_type *type = take_type(t);
    LLVMValueRef table = read_source(t, 4, type), choices[8];
    for (unsigned i = 0; i < 8; i++)
        choices[i] = broadcast_bit(t, table, i);
    for (size_t source = 3, count = 4; count; source--, count /= 2) {
        LLVMValueRef selector = read_source(t, source, type);
        for (size_t i = 0; i < count; i++)
            choices[i] = blend(t, selector, choices[2 * i + 1], choices[2 * i]);
    }
    int combination = take_choice(t, "and or");
    if (combination < 0) {
        write_result(t, type, choices[0]);
        return;
    }
    LLVMValueRef any = build_is_nonzero(t->ir, choices[0]), other = read_source(t, 5, &ptx_pred);
    write_result_pair(t, type, choices[0], build_binary(t->ir, combination ? LLVMOr : LLVMAnd, any, other));
}

static LLVMOpcode right_shift_of(const struct ptx_type *type)
{
    return type->kind == KIND_SIGNED ? LLVMAShr : LLVMLShr;
}

void translate_shift(struct translator *t)
{
    const struct ptx_type *type = take_type(t);
    unsigned bits = type->bits < 32 ? 32 : type->bits;
    LLVMValueRef value = extend_as(t, type, read_source(t, 1, type), bits);
    LLVMValueRef count = extend_as(t, &ptx_u32, read_source(t, 2, &ptx_u32), bits);
    LLVMOpcode opcode = t->variant == LLVMShl ? LLVMShl : right_shift_of(type);
    write_result(t, type, extract_part(t, build_binary(t->ir, opcode, value, count), type->bits, 0));
}

/* .wrap keeps five bits of a count, and .clamp stops it at 32. */
static LLVMValueRef limit_count(const struct translator *t, bool clamps, LLVMValueRef count)
{
    return clamps ? choose_extreme(t, false, false, count, constant(t->ir->i32, 32))
                  : build_with_constant(t->ir, LLVMAnd, count, 31);
}

static bool take_clamp(struct translator *t)
{
    take_type(t);
    return require_choice(t, "wrap clamp");
}

void translate_funnel_shift(struct translator *t)
{
    const struct ir *ir = t->ir;
    bool is_right = require_choice(t, "l r");
    LLVMValueRef low = read_source(t, 1, &ptx_b32), high = read_source(t, 2, &ptx_b32);
    LLVMValueRef count = limit_count(t, take_clamp(t), read_source(t, 3, &ptx_u32));
    LLVMValueRef shifted = build_intrinsic(ir, is_right ? "llvm.fshr" : "llvm.fshl", VALUES(high, low, count));
    LLVMValueRef whole_word = build_compare(ir, LLVMIntEQ, count, constant(ir->i32, 32));
    write_result(t, &ptx_b32, build_select(ir, whole_word, is_right ? high : low, shifted));
}

void translate_popc(struct translator *t)
{
    write_result(t, &ptx_u32, build_intrinsic(t->ir, "llvm.ctpop", VALUES(read_source(t, 1, take_type(t)))));
}

static LLVMValueRef leading_zeros(const struct translator *t, LLVMValueRef value)
{
    return extract_part(t, build_intrinsic(t->ir, "llvm.ctlz", VALUES(value, constant(t->ir->i1, false))), 32, 0);
}

void translate_clz(struct translator *t)
{
    write_result(t, &ptx_u32, leading_zeros(t, read_source(t, 1, take_type(t))));
}

void translate_bfind(struct translator *t)
{
    const struct ir *ir = t->ir;
    const struct ptx_type *type = take_type(t);
    LLVMValueRef value = read_source(t, 1, type);
    if (type->kind == KIND_SIGNED)
        value = build_binary(ir, LLVMXor, value, broadcast_bit(t, value, type->bits - 1));
    LLVMValueRef found = leading_zeros(t, value);
    if (!take_modifier(t, "shiftamt"))
        found = build_binary(ir, LLVMSub, constant(ir->i32, type->bits - 1), found);
    write_result(t, &ptx_u32, build_select(ir, build_is_nonzero(ir, value), found, LLVMConstAllOnes(ir->i32)));
}

void translate_fns(struct translator *t)
{
    take_type(t);
    LLVMValueRef mask = read_source(t, 1, &ptx_b32), base = read_source(t, 2, &ptx_b32);
    LLVMValueRef offset = read_source(t, 3, &ptx_s32);
    write_result(t, &ptx_b32, build_call(t->ir, "cushim_find_set_bit", t->ir->i32, VALUES(mask, base, offset)));
}

void translate_brev(struct translator *t)
{
    const struct ptx_type *type = take_type(t);
    write_result(t, type, build_intrinsic(t->ir, "llvm.bitreverse", VALUES(read_source(t, 1, type))));
}

/* The low `length` bits, extended as the type says; zero for an empty field. */
static LLVMValueRef extend_field(const struct translator *t, const struct ptx_type *type, LLVMValueRef value,
                                 LLVMValueRef length)
{
    const struct ir *ir = t->ir;
    LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(value)), fill = zero;
    if (type->kind == KIND_SIGNED) {
        LLVMValueRef top = build_binary(ir, LLVMAShr, value, build_with_constant(ir, LLVMSub, length, 1));
        fill = build_select(ir, build_is_nonzero(ir, length), broadcast_bit(t, top, 0), zero);
    }
    return blend(t, low_mask(t, length), value, fill);
}

/* A field's position or length. The 32-bit instructions read only its low byte. */
static LLVMValueRef read_extent(struct translator *t, unsigned index, const struct ptx_type *type)
{
    LLVMValueRef extent = read_source(t, index, &ptx_u32);
    return extend_as(t, &ptx_u32, type->bits == 32 ? extract_part(t, extent, 8, 0) : extent, type->bits);
}

void translate_bfe(struct translator *t)
{
    const struct ptx_type *type = take_type(t);
    LLVMValueRef value = read_source(t, 1, type);
    value = build_binary(t->ir, right_shift_of(type), value, read_extent(t, 2, type));
    write_result(t, type, extend_field(t, type, value, read_extent(t, 3, type)));
}

void translate_bfi(struct translator *t)
{
    const struct ptx_type *type = take_type(t);
    LLVMValueRef position = read_extent(t, 3, type);
    LLVMValueRef mask = build_binary(t->ir, LLVMShl, low_mask(t, read_extent(t, 4, type)), position);
    LLVMValueRef field = build_binary(t->ir, LLVMShl, read_source(t, 1, type), position);
    write_result(t, type, blend(t, mask, field, read_source(t, 2, type)));
}

void translate_bmsk(struct translator *t)
{
    bool clamps = take_clamp(t);
    LLVMValueRef position = limit_count(t, clamps, read_source(t, 1, &ptx_u32));
    LLVMValueRef length = limit_count(t, clamps, read_source(t, 2, &ptx_u32));
    write_result(t, &ptx_b32, build_binary(t->ir, LLVMShl, low_mask(t, length), position));
}

void translate_szext(struct translator *t)
{
    const struct ptx_type *type = take_type(t);
    LLVMValueRef length = limit_count(t, require_choice(t, "wrap clamp"), read_source(t, 2, &ptx_u32));
    write_result(t, &ptx_b32, extend_field(t, type, read_source(t, 1, &ptx_b32), length));
}

/* A mode picks one of four selectors by the low bits of the operand. */
static LLVMValueRef selector_of_mode(const struct translator *t, int mode, LLVMValueRef choice)
{
    static const uint64_t selectors[] = {
        0x6543543243213210, 0x0123701267015670, 0x3333222211110000,
        0x3333322232113210, 0x3210221011100000, 0x3232101032321010,
    };
    const struct ir *ir = t->ir;
    LLVMValueRef start = build_with_constant(ir, LLVMMul, build_with_constant(ir, LLVMAnd, choice, 3), 16);
    LLVMValueRef table = constant(ir->i64, selectors[mode]);
    return extract_part(t, build_binary(ir, LLVMLShr, table, build_resize(ir, start, ir->i64)), 32, 0);
}

void translate_prmt(struct translator *t)
{
    const struct ir *ir = t->ir;
    take_type(t);
    LLVMValueRef low = read_source(t, 1, &ptx_b32), high = read_source(t, 2, &ptx_b32);
    LLVMValueRef selector = read_source(t, 3, &ptx_b32);
    int mode = take_choice(t, "f4e b4e rc8 ecl ecr rc16");
    if (mode >= 0)
        selector = selector_of_mode(t, mode, selector);
    LLVMValueRef word = build_call(ir, "cushim_permute_bytes", ir->i32, VALUES(low, high, selector)), bytes[4];
    /* The top bit of a selector's nibble asks for the byte's sign instead. */
    for (unsigned i = 0; i < 4; i++) {
        LLVMValueRef byte = extract_part(t, word, 8, i), signs = build_with_constant(ir, LLVMAShr, byte, 7);
        bytes[i] = build_select(ir, extract_part(t, selector, 1, 4 * i + 3), signs, byte);
    }
    write_result(t, &ptx_b32, pack_parts(t, bytes, 4));
}
