/* values.c: the small integer operations and branches that several instruction families share. */
#include "emu/lower/front/ptx/translator.h"
#include "emu/lower/ir/loop_hints.h"

LLVMTypeRef integer_of_width(const struct translator *t, unsigned bits)
{
    return LLVMIntTypeInContext(t->ir->context, bits);
}

LLVMTypeRef stored_type(const struct translator *t, const struct ptx_type *type)
{
    return type == &ptx_f32 ? t->ir->f32 : type == &ptx_f64 ? t->ir->f64 : integer_of_width(t, type->bits);
}

LLVMValueRef extend_as(const struct translator *t, const struct ptx_type *type, LLVMValueRef value, unsigned bits)
{
    return LLVMBuildIntCast2(t->ir->builder, value, integer_of_width(t, bits), type->kind == KIND_SIGNED, "");
}

LLVMValueRef extract_part(const struct translator *t, LLVMValueRef whole, unsigned bits, unsigned position)
{
    if (position)
        whole = build_with_constant(t->ir, LLVMLShr, whole, (uint64_t)bits * position);
    return build_resize(t->ir, whole, integer_of_width(t, bits));
}

LLVMValueRef pack_parts(const struct translator *t, LLVMValueRef *parts, unsigned count)
{
    unsigned bits = integer_bits(LLVMTypeOf(parts[0]));
    LLVMValueRef whole = build_resize(t->ir, parts[0], integer_of_width(t, bits * count));
    for (unsigned i = 1; i < count; i++) {
        LLVMValueRef part = build_resize(t->ir, parts[i], LLVMTypeOf(whole));
        whole = build_binary(t->ir, LLVMOr, whole, build_with_constant(t->ir, LLVMShl, part, (uint64_t)bits * i));
    }
    return whole;
}

unsigned elements_in(const struct ptx_type *type)
{
    return type->bits / type->element->bits;
}

LLVMValueRef choose_extreme(const struct translator *t, bool largest, bool is_signed, LLVMValueRef a, LLVMValueRef b)
{
    static const char *const names[2][2] = {{"llvm.umin", "llvm.smin"}, {"llvm.umax", "llvm.smax"}};
    return build_intrinsic(t->ir, names[largest][is_signed], VALUES(a, b));
}

LLVMValueRef saturate_to(const struct translator *t, const struct ptx_type *type, LLVMValueRef value)
{
    bool is_signed = type->kind == KIND_SIGNED;
    uint64_t most = UINT64_MAX >> (64 - type->bits + is_signed);
    value = choose_extreme(t, true, true, value, constant(LLVMTypeOf(value), is_signed ? ~most : 0));
    return choose_extreme(t, false, true, value, LLVMConstInt(LLVMTypeOf(value), most, false));
}

LLVMBasicBlockRef begin_guard(const struct translator *t, LLVMValueRef condition)
{
    LLVMBasicBlockRef then = new_block(t->ir, "then"), after = new_block(t->ir, "after");
    LLVMBuildCondBr(t->ir->builder, condition, then, after);
    position_at_end(t->ir, then);
    return after;
}

void end_guard(const struct translator *t, LLVMBasicBlockRef after)
{
    LLVMBuildBr(t->ir->builder, after);
    position_at_end(t->ir, after);
}

void enter_block(struct translator *t, LLVMBasicBlockRef block)
{
    LLVMBasicBlockRef here = LLVMGetInsertBlock(t->ir->builder);
    LLVMMoveBasicBlockAfter(block, here);
    if (here == t->unreached && !LLVMGetFirstInstruction(here))
        LLVMDeleteBasicBlock(here);
    else
        LLVMBuildBr(t->ir->builder, block);
    t->unreached = NULL;
    position_at_end(t->ir, block);
}

void jump_to(struct translator *t, LLVMBasicBlockRef target)
{
    const struct ir *ir = t->ir;
    LLVMBasicBlockRef next = new_block(ir, "next");
    const struct term *guard = t->statement->guard;
    LLVMValueRef branch = guard ? LLVMBuildCondBr(ir->builder, read_term(t, guard, &ptx_pred), target, next)
                                : LLVMBuildBr(ir->builder, target);
    if (map_get(&t->rolled_loops, target))
        set_loop_hint(ir, branch, UNROLL_HINT "disable", 0);
    position_at_end(ir, next);
    t->unreached = guard ? NULL : next;
}
