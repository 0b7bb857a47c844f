/* offsets.c: a getelementptr as a sum of bytes. */
#include "emu/lower/ir/offsets.h"

bool is_offset(LLVMValueRef pointer)
{
    return (LLVMIsAConstantExpr(pointer) ? LLVMGetConstOpcode(pointer) : opcode_of(pointer)) == LLVMGetElementPtr;
}

static unsigned field_number(LLVMValueRef gep, unsigned index)
{
    return (unsigned)LLVMConstIntGetZExtValue(operand(gep, index));
}

struct term term_of(const struct ir *ir, LLVMValueRef gep, unsigned index)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (unsigned i = 2; i <= index; i++) {
        if (!has_kind(type, LLVMStructTypeKind)) {
            type = LLVMGetElementType(type);
        } else if (i < index) {
            type = LLVMStructGetTypeAtIndex(type, field_number(gep, i));
        } else {
            uint64_t bytes = LLVMOffsetOfElement(LLVMGetModuleDataLayout(ir->module), type, field_number(gep, i));
            return (struct term){constant(ir->i64, bytes), 1};
        }
    }
    return (struct term){operand(gep, index), (int64_t)size_of(ir, type)};
}

bool find_constant_offset(const struct ir *ir, LLVMValueRef pointer, LLVMValueRef *root, int64_t *offset)
{
    uint64_t sum = 0;
    for (; opcode_of(pointer) == LLVMGetElementPtr; pointer = operand(pointer, 0))
        for (int i = 1; i < LLVMGetNumOperands(pointer); i++) {
            struct term term = term_of(ir, pointer, i);
            if (!LLVMIsAConstantInt(term.value))
                return false;
            sum += (uint64_t)LLVMConstIntGetSExtValue(term.value) * (uint64_t)term.scale;
        }
    *root = pointer;
    *offset = (int64_t)sum;
    return true;
}
