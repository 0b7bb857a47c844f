/* parameters.c: the buffer from which a kernel's entries read its parameters. */
#include "emu/lower/ir/parameters.h"

#include "emu/lower/ir/primitives.h"

#define ENTRY_ATTRIBUTE "cushim-entry"

enum { PARAMETER_ALIGNMENT = 64 };

void mark_parameter_buffer(LLVMValueRef function)
{
    add_string_attribute(function, ENTRY_ATTRIBUTE, "");
}

void describe_parameter_buffer(LLVMValueRef entry, const struct kernel *kernel)
{
    mark_parameter_buffer(entry);
    add_attribute(entry, 1, "noalias", 0);
    add_attribute(entry, 1, "readonly", 0);
    add_attribute(entry, 1, "align", PARAMETER_ALIGNMENT);
    if (kernel->parameter_bytes)
        add_attribute(entry, 1, "dereferenceable", kernel->parameter_bytes);
}

bool is_parameter_buffer(LLVMValueRef pointer)
{
    return primitive_of(pointer) == PRIMITIVE_PARAMETERS ||
           (LLVMIsAArgument(pointer) && !LLVMGetPreviousParam(pointer) &&
            find_attribute(LLVMGetParamParent(pointer), LLVMAttributeFunctionIndex, ENTRY_ATTRIBUTE));
}
