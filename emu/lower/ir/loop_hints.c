/* loop_hints.c: reading and writing llvm.loop metadata. */
#include "emu/lower/ir/loop_hints.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

bool has_loop_hint(LLVMValueRef branch, const char *name)
{
    LLVMValueRef hints = get_metadata(branch, "llvm.loop");
    for (int i = 1; hints && i < LLVMGetNumOperands(hints); i++) {
        LLVMValueRef hint = operand(hints, i);
        if (hint && LLVMIsAMDNode(hint) && LLVMGetNumOperands(hint) > 0 &&
            strcmp(metadata_text(operand(hint, 0)), name) == 0)
            return true;
    }
    return false;
}

static LLVMMetadataRef make_hint(const struct ir *ir, const char *name, unsigned count)
{
    LLVMMetadataRef parts[] = {LLVMMDStringInContext2(ir->context, TEXT(name)),
                               LLVMValueAsMetadata(constant(ir->i32, count))};
    return LLVMMDNodeInContext2(ir->context, parts, count ? 2 : 1);
}

void set_loop_hint(const struct ir *ir, LLVMValueRef branch, const char *name, unsigned count)
{
    /* A loop's node starts with itself. */
    LLVMMetadataRef parts[] = {LLVMTemporaryMDNode(ir->context, NULL, 0), make_hint(ir, name, count)};
    LLVMMetadataRef loop = LLVMMDNodeInContext2(ir->context, parts, COUNT_OF(parts));
    LLVMMetadataReplaceAllUsesWith(parts[0], loop);
    LLVMSetMetadata(branch, LLVMGetMDKindIDInContext(ir->context, TEXT("llvm.loop")),
                    LLVMMetadataAsValue(ir->context, loop));
}
