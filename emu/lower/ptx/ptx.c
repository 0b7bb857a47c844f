/* ptx.c: refuse inline PTX at the user's line. */
#include "emu/lower/ptx/ptx.h"

#include "emu/lower/diagnostic.h"
#include "emu/lower/ir.h"

bool translate_inline_ptx(LLVMModuleRef module)
{
    bool translated = true;
    value_list functions = defined_functions(module);
    FOR_EACH (function, functions) {
        value_list instructions = instructions_of(function);
        FOR_EACH (instruction, instructions)
            if (opcode_of(instruction) == LLVMCall && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction))) {
                report_error(instruction, "cushim lacks inline PTX");
                translated = false;
            }
    }
    return translated;
}
