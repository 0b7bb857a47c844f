/* directed.c: a cheap form of the directed multiply-add with which math libraries take a number's floor.
 *
 *     fma.rm(sat(x), 252, 2^23 + 2^22)      is      r = fma(sat(x), 252, z), less one step if fma(sat(x), 252, z - r) <
 * 0
 *
 * The product is at most half of z, so z - r is exact; and one factor is whole, so the rest cannot underflow to zero.
 *
 * Needs: registers in SSA form, and the device library not yet linked. */
#include "emu/include/cushim/math_library.h"
#include "emu/lower/passes.h"

#include <math.h>

/* What clamp_to_unit makes is select(x > 0, x, 0) within select(x < 1, x, 1). */
static LLVMValueRef bounded_by(LLVMValueRef value, LLVMRealPredicate predicate, double bound)
{
    LLVMValueRef test = opcode_of(value) == LLVMSelect ? operand(value, 0) : NULL;
    bool is_bounded = test && opcode_of(test) == LLVMFCmp && LLVMGetFCmpPredicate(test) == predicate &&
                      operand(test, 0) == operand(value, 1) && operand(test, 1) == operand(value, 2) &&
                      number_in(operand(value, 2)) == bound;
    return is_bounded ? operand(value, 1) : NULL;
}

static bool is_saturated(LLVMValueRef value)
{
    LLVMValueRef inner = bounded_by(value, LLVMRealOLT, 1);
    return inner && bounded_by(inner, LLVMRealOGT, 0);
}

static LLVMValueRef round_down_cheaply(const struct ir *ir, LLVMValueRef call, void *data)
{
    (void)data;
    if (!is_call_to(call, "cushim_fma_f32") || operand(call, 3) != constant(ir->i32, CUSHIM_ROUND_DOWN))
        return NULL;
    LLVMValueRef x = operand(call, 0), y = operand(call, 1), z = operand(call, 2);
    double factor = number_in(y), addend = number_in(z);
    if (!is_saturated(x) || factor != floor(factor) || !(factor >= 1 && 2 * factor <= addend && addend <= 0x1p100))
        return NULL;
    LLVMValueRef nearest = build_intrinsic(ir, "llvm.fma", VALUES(x, y, z));
    LLVMValueRef rest = build_intrinsic(ir, "llvm.fma", VALUES(x, y, build_binary(ir, LLVMFSub, z, nearest)));
    LLVMValueRef is_above = LLVMBuildFCmp(ir->builder, LLVMRealOLT, rest, LLVMConstNull(ir->f32), "");
    LLVMValueRef bits = build_binary(ir, LLVMAdd, build_cast(ir, LLVMBitCast, nearest, ir->i32),
                                     build_cast(ir, LLVMSExt, is_above, ir->i32));
    return build_cast(ir, LLVMBitCast, bits, ir->f32);
}

void simplify_directed_rounding(const struct ir *ir, LLVMValueRef function)
{
    rewrite_function(ir, function, round_down_cheaply, NULL);
}
