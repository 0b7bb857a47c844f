/* shared.c: __shared__ variables, and their places in a block's window.
 *
 * A variable that only kernels' own bodies use gets a constant offset in each of them. One that a function beside them
 * uses must have the same offset under every kernel, even another module's, so the core assigns it when the module is
 * loaded. All unsized extern arrays are the one dynamic buffer.
 *
 *     __shared__ float tile[64];      in the kernel            window + 0
 *     extern __shared__ int rest[];                            window + dynamic_shared_offset
 *     __shared__ int depth;           in a recursive function  window + offset.depth, a variable */
#include "emu/lower/scalar/shared.h"

#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/passes.h"
#include "emu/lower/scalar/alignment.h"

#include <stdlib.h>
#include <string.h>

#define SHARED_PREFIX "cushim.shared."
#define DYNAMIC_NAME SHARED_PREFIX "dynamic"

enum {
    STATIC_SHARED_LIMIT = 48 * 1024,
    /* A cache line, so that a warp's row of an array is not split across more of them than it needs. */
    VARIABLE_ALIGNMENT = 64,
    /* nvcc may order a kernel's variables otherwise, and so let it stray from the one that is last here. */
    STRAY_BYTES = 1024,
};

LLVMValueRef declare_shared(struct unit *unit, LLVMValueRef variable)
{
    const struct ir *ir = &unit->device;
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    if (LLVMIsDeclaration(variable) && (size_of(ir, type) == 0 || !unit->options.relocatable)) {
        LLVMValueRef dynamic = LLVMGetNamedGlobal(ir->module, DYNAMIC_NAME);
        if (!dynamic) {
            dynamic = LLVMAddGlobal(ir->module, LLVMArrayType2(ir->i8, 0), DYNAMIC_NAME);
            LLVMSetAlignment(dynamic, CUSHIM_SHARED_LOOSE_ALIGNMENT);
        }
        if (LLVMGetAlignment(variable) > LLVMGetAlignment(dynamic))
            LLVMSetAlignment(dynamic, LLVMGetAlignment(variable));
        return dynamic;
    }
    LLVMValueRef declaration = LLVMAddGlobal(ir->module, type, format_string(SHARED_PREFIX "%s", name_of(variable)));
    LLVMSetAlignment(declaration, LLVMGetAlignment(variable));
    if (unit->options.relocatable && !has_local_linkage(variable))
        set_add(&unit->exported_shared, declaration);
    return declaration;
}

bool is_shared_variable(LLVMValueRef value)
{
    return LLVMIsAGlobalVariable(value) && starts_with(name_of(value), SHARED_PREFIX);
}

static bool is_dynamic(LLVMValueRef variable)
{
    return strcmp(name_of(variable), DYNAMIC_NAME) == 0;
}

const char *shared_variable_name(LLVMValueRef variable)
{
    return is_dynamic(variable) ? NULL : name_of(variable) + strlen(SHARED_PREFIX);
}

static bool is_shared_root(LLVMValueRef root)
{
    return is_shared_variable(root) || primitive_of(root) == PRIMITIVE_SHARED_WINDOW ||
           primitive_of(root) == PRIMITIVE_DYNAMIC_SHARED;
}

bool points_to_shared(LLVMValueRef pointer)
{
    return all_roots_are(pointer, is_shared_root);
}

static value_list static_variables_in(const value_list *functions)
{
    value_list globals = {0}, variables = {0};
    FOR_EACH (function, *functions) {
        SCOPED value_list instructions = instructions_of(function);
        find_globals_in(&instructions, &globals);
    }
    FOR_EACH (global, globals)
        if (is_shared_variable(global) && !is_dynamic(global))
            APPEND(&variables, global);
    free(globals.items);
    return variables;
}

static char *offset_name(LLVMValueRef variable)
{
    return format_string("offset.%s", shared_variable_name(variable));
}

static LLVMValueRef common_offset_of(const struct ir *ir, LLVMValueRef variable)
{
    return LLVMGetNamedGlobal(ir->module, offset_name(variable));
}

static uint32_t alignment_in_window(const struct ir *ir, LLVMValueRef variable)
{
    uint64_t size = size_of(ir, LLVMGlobalGetValueType(variable)), declared = LLVMGetAlignment(variable);
    return (uint32_t)round_up(generous_alignment(size, declared), size >= VARIABLE_ALIGNMENT ? VARIABLE_ALIGNMENT : 1);
}

static LLVMValueRef define_offset(struct unit *unit, LLVMValueRef variable, const char *name, bool is_exported)
{
    const struct ir *ir = &unit->device;
    LLVMValueRef offset = LLVMGetNamedGlobal(ir->module, name);
    if (offset)
        return offset;
    offset = define_variable(ir, name, constant(ir->i32, 0), is_exported ? LLVMWeakODRLinkage : LLVMInternalLinkage);
    LLVMSetExternallyInitialized(offset, true);
    APPEND(&unit->variables, (struct variable){
                                 .name = format_string("%s", shared_variable_name(variable)),
                                 .storage = offset,
                                 .size = size_of(ir, LLVMGlobalGetValueType(variable)),
                                 .alignment = alignment_in_window(ir, variable),
                                 .kind = CUSHIM_VARIABLE_COMMON_SHARED,
                             });
    return offset;
}

static void make_common(struct unit *unit, LLVMValueRef variable)
{
    define_offset(unit, variable, offset_name(variable), map_get(&unit->exported_shared, variable));
}

/* No other file's code uses it under such a kernel. */
LLVMValueRef define_common_offset(struct unit *file, const char *name)
{
    LLVMValueRef variable = LLVMGetNamedGlobal(file->device.module, format_string(SHARED_PREFIX "%s", name));
    return define_offset(file, variable, format_string("offset.of.parts.%s", name), false);
}

static bool reads_shared_address(LLVMValueRef instruction)
{
    return primitive_of(instruction) == PRIMITIVE_SHARED_WINDOW ||
           (opcode_of(instruction) == LLVMPtrToInt && points_to_shared(operand(instruction, 0)));
}

/* Whether a kernel could tell that its window is less aligned than a GPU's. */
static bool minds_alignment(const struct reach *reach)
{
    bool minds = reach->leaves_module || reach->functions.count > 1;
    SCOPED value_list instructions = instructions_of(reach->functions.items[0]), globals = {0};
    FOR_EACH (instruction, instructions)
        minds = minds || reads_shared_address(instruction);
    find_globals_in(&instructions, &globals);
    FOR_EACH (global, globals)
        minds |= is_shared_variable(global) && LLVMGetAlignment(global) > CUSHIM_SHARED_LOOSE_ALIGNMENT;
    return minds;
}

static void lay_out_kernel(struct unit *unit, struct kernel *kernel)
{
    const struct ir *ir = &unit->device;
    struct reach reach = reach_of(unit, kernel->run_thread);
    value_list variables = static_variables_in(&reach.functions);
    uint64_t end = 0, packed = 0;
    FOR_EACH (variable, variables) {
        uint64_t size = size_of(ir, LLVMGlobalGetValueType(variable)), alignment = LLVMGetAlignment(variable);
        packed = round_up(packed, larger(alignment, 1)) + size;
        if (reach.leaves_module && map_get(&unit->exported_shared, variable))
            make_common(unit, variable);
        if (common_offset_of(ir, variable))
            continue;
        end = round_up(end, alignment_in_window(ir, variable));
        map_put(&kernel->shared_offsets, variable, constant(ir->i64, end));
        end += size;
    }
    if (packed > STATIC_SHARED_LIMIT)
        report_error_at(ir->context, kernel->site, "kernel %s uses %llu bytes of static shared memory; the limit is %d",
                        cushim_demangle(kernel->name), (unsigned long long)packed, STATIC_SHARED_LIMIT);
    kernel->needs.static_shared_bytes = (uint32_t)packed;
    bool is_loose = !minds_alignment(&reach);
    kernel->needs.flags |= is_loose ? CUSHIM_KERNEL_LOOSE_SHARED : 0;
    kernel->needs.dynamic_shared_offset =
        (uint32_t)round_up(end + (variables.count > 1 ? STRAY_BYTES : 0),
                           is_loose ? CUSHIM_SHARED_LOOSE_ALIGNMENT : CUSHIM_SHARED_ALIGNMENT);
}

void lay_out_shared(struct unit *unit)
{
    value_list functions = defined_functions(unit->device.module), others = {0};
    FOR_EACH (function, functions)
        if (!kernel_of(unit, function))
            APPEND(&others, function);
    value_list common = static_variables_in(&others);
    FOR_EACH (variable, common)
        make_common(unit, variable);
    FOR_EACH (kernel, unit->kernels)
        lay_out_kernel(unit, kernel);
}

static LLVMValueRef build_address(const struct ir *ir, LLVMValueRef variable, const struct kernel *kernel)
{
    if (is_dynamic(variable))
        return build_primitive(ir, PRIMITIVE_DYNAMIC_SHARED, ir->pointer, NULL, 0);
    LLVMValueRef offset = kernel ? map_get(&kernel->shared_offsets, variable) : NULL;
    if (!offset)
        offset = build_resize(ir, build_load(ir, ir->i32, common_offset_of(ir, variable)), ir->i64);
    return build_element(ir, ir->i8, build_primitive(ir, PRIMITIVE_SHARED_WINDOW, ir->pointer, NULL, 0), offset);
}

void address_shared_variables(const struct ir *ir, LLVMValueRef function, const struct kernel *kernel)
{
    SCOPED value_list instructions = instructions_of(function), globals = {0};
    SCOPED struct map addresses = {0};
    find_globals_in(&instructions, &globals);
    position_at_entry(ir, function);
    FOR_EACH (global, globals)
        if (is_shared_variable(global))
            map_put(&addresses, global, build_address(ir, global, kernel));
    replace_globals_in(ir, &instructions, &addresses);
}
