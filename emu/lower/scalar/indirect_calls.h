/* indirect_calls.h: functions whose address is not that of their code in this module. */
#ifndef CUSHIM_LOWER_INDIRECT_CALLS_H
#define CUSHIM_LOWER_INDIRECT_CALLS_H

#include "emu/lower/ir/ir.h"

value_list calls_of(LLVMValueRef function);

/* Makes a declared variable stand for the function's address, wherever it is not simply called. */
void set_address(LLVMValueRef function, LLVMValueRef address);

#endif
