/* named.c: answers NVRTC's name expressions, as emu/abi/named.h describes.
 *
 * Needs: the nvptx module as clang left it.  Leaves: the variables that asked unused. */
#include "emu/abi/named.h"

#include "emu/lower/passes.h"

#include <stdio.h>

void print_named_symbols(struct unit *unit)
{
    for (LLVMValueRef each = LLVMGetFirstGlobal(unit->device.module); each; each = LLVMGetNextGlobal(each)) {
        LLVMValueRef named = starts_with(name_of(each), CUSHIM_NAMED_PREFIX) ? LLVMGetInitializer(each) : NULL;
        if (!named)
            continue;
        LLVMSetInitializer(each, LLVMConstNull(LLVMTypeOf(named)));
        while (LLVMIsAConstantExpr(named) && LLVMGetConstOpcode(named) == LLVMAddrSpaceCast)
            named = operand(named, 0);
        if (!LLVMIsAGlobalValue(named))
            continue;
        /* What the host has a name for must stay, though it be static. */
        LLVMSetLinkage(named, LLVMExternalLinkage);
        printf("%s %s\n", name_of(each), name_of(named));
    }
    fflush(stdout);
}
