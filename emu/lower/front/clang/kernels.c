/* kernels.c: find the kernels, and give each an entry that takes its parameters from one buffer.
 *
 * Leaves: unit->kernels filled; each kernel an internal function with its entry as the only caller, and each use of its
 * address a use of its descriptor. */
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/parameters.h"
#include "emu/lower/passes.h"

#include <llvm-c/Comdat.h>
#include <stdlib.h>
#include <string.h>

enum { PTX_KERNEL_CONVENTION = 71, PARAMETER_LIMIT = 32764 };

/* LLVM 19 describes kernels in nvvm.annotations; later ones by a calling convention and attributes. */
static struct map find_annotated(const struct ir *ir, const char *key)
{
    struct map values = {0};
    unsigned count = LLVMGetNamedMetadataNumOperands(ir->module, "nvvm.annotations");
    LLVMValueRef *nodes = allocate(count, sizeof(LLVMValueRef));
    LLVMGetNamedMetadataOperands(ir->module, "nvvm.annotations", nodes);
    for (unsigned i = 0; i < count; i++)
        if (operand(nodes[i], 0) && strcmp(metadata_text(operand(nodes[i], 1)), key) == 0)
            map_put(&values, operand(nodes[i], 0), operand(nodes[i], 2));
    free(nodes);
    return values;
}

static uint32_t max_threads(LLVMValueRef function, LLVMValueRef annotation)
{
    LLVMAttributeRef bound = find_attribute(function, LLVMAttributeFunctionIndex, "nvvm.maxntid");
    unsigned length = 0;
    if (bound)
        return (uint32_t)strtoul(LLVMGetStringAttributeValue(bound, &length), NULL, 10);
    return annotation ? (uint32_t)LLVMConstIntGetZExtValue(annotation) : 0;
}

static LLVMValueRef fetch_parameter(const struct ir *ir, struct kernel *kernel, LLVMValueRef function, unsigned index)
{
    LLVMAttributeRef by_value = find_attribute(function, index + 1, "byval");
    LLVMAttributeRef aligned = find_attribute(function, index + 1, "align");
    LLVMTypeRef type = by_value ? LLVMGetTypeAttributeValue(by_value) : LLVMTypeOf(LLVMGetParam(function, index));
    uint64_t alignment = by_value && aligned ? LLVMGetEnumAttributeValue(aligned)
                                             : LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(ir->module), type);
    struct cushim_parameter parameter = {round_up(kernel->parameter_bytes, alignment), size_of(ir, type)};
    APPEND(&kernel->parameters, parameter);
    kernel->parameter_bytes = parameter.offset + parameter.size;

    LLVMValueRef address = build_offset(ir, LLVMGetParam(kernel->run_thread, 0), parameter.offset);
    if (by_value)
        return address;
    if (type == ir->i1)
        return build_is_nonzero(ir, build_load(ir, ir->i8, address));
    return build_load(ir, type, address);
}

static void copy_parameter_attributes(LLVMValueRef function, LLVMValueRef call)
{
    static const char *const names[] = {"byval", "align", "signext", "zeroext"};
    for (unsigned index = 1; index <= LLVMCountParams(function); index++)
        for (size_t i = 0; i < COUNT_OF(names); i++)
            if (find_attribute(function, index, names[i]))
                LLVMAddCallSiteAttribute(call, index, find_attribute(function, index, names[i]));
}

static void build_entry(const struct ir *ir, struct kernel *kernel, LLVMValueRef function)
{
    LLVMValueRef entry =
        begin_function(ir, format_string("thread.%s", kernel->name), ir->void_type, TYPES(ir->pointer));
    kernel->run_thread = entry;
    LLVMSetLinkage(entry, LLVMExternalLinkage);

    value_list arguments = {0};
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        APPEND(&arguments, fetch_parameter(ir, kernel, function, i));
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    copy_parameter_attributes(function,
                              LLVMBuildCall2(ir->builder, type, function, arguments.items, arguments.count, ""));
    LLVMBuildRetVoid(ir->builder);
    describe_parameter_buffer(entry, kernel);
}

static void wrap(struct unit *unit, LLVMValueRef function, LLVMValueRef bound)
{
    const struct ir *ir = &unit->device;
    struct kernel *kernel = allocate(1, sizeof *kernel);
    kernel->name = format_string("%s", name_of(function));
    kernel->position = unit->kernels.count;
    kernel->site = site_of(function);
    kernel->max_threads = max_threads(function, bound);
    APPEND(&kernel->launches, unit->options.block);
    kernel->descriptor_name = format_string("cushim.kernel.%s", kernel->name);
    APPEND(&unit->kernels, kernel);

    LLVMReplaceAllUsesWith(function, LLVMAddGlobal(ir->module, ir->i8, kernel->descriptor_name));
    LLVMSetFunctionCallConv(function, LLVMCCallConv);
    LLVMSetComdat(function, NULL);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    rename_value(function, format_string("body.%s", kernel->name));
    build_entry(ir, kernel, function);
    if (kernel->parameter_bytes > PARAMETER_LIMIT)
        report_error_at(ir->context, kernel->site, "kernel %s takes %u bytes of parameters; the limit is %d",
                        cushim_demangle(kernel->name), kernel->parameter_bytes, PARAMETER_LIMIT);
}

void wrap_kernels(struct unit *unit)
{
    struct map marks = find_annotated(&unit->device, "kernel"), bounds = find_annotated(&unit->device, "maxntidx");
    FOR_EACH_OF (function, defined_functions(unit->device.module))
        if (LLVMGetFunctionCallConv(function) == PTX_KERNEL_CONVENTION || map_get(&marks, function))
            wrap(unit, function, map_get(&bounds, function));
}
