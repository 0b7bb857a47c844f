/* table.c: describe the device code in a struct cushim_module, and hand it to the core from a constructor; or, for a
 * kernel that is lowered late, in a struct cushim_unit.
 *
 * The structs built here mirror those of emu/abi, field by field. */
#include "emu/lower/emit/table.h"

#include "emu/abi/prebuilt.h"
#include "emu/abi/unit.h"
#include "emu/lower/emit/kept_code.h"
#include "emu/lower/front/clang/host.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/passes.h"
#include "emu/support/arithmetic.h"

#include <assert.h>

#define CONSTANTS_SECTION "cushim_constants"

/* Priorities up to 100 are the C library's. A program's own constructors may launch kernels, so we come next. */
enum { CONSTRUCTOR_PRIORITY = 101 };

static LLVMValueRef record(const struct ir *ir, size_t size, LLVMValueRef *fields, size_t count)
{
    LLVMValueRef value = LLVMConstStructInContext(ir->context, fields, count, false);
    assert(size_of(ir, LLVMTypeOf(value)) == size);
    (void)size;
    return value;
}

static LLVMValueRef private_constant(const struct ir *ir, const char *name, LLVMValueRef value)
{
    return define_constant(ir, name, value, LLVMInternalLinkage);
}

static LLVMValueRef table_of(const struct ir *ir, const char *name, const value_list *rows)
{
    if (!rows->count)
        return LLVMConstNull(ir->pointer);
    return private_constant(ir, name, LLVMConstArray2(LLVMTypeOf(rows->items[0]), rows->items, rows->count));
}

static LLVMValueRef describe_kernel(const struct unit *unit, const struct kernel *kernel)
{
    const struct ir *ir = &unit->device;
    value_list parameters = {0};
    FOR_EACH (parameter, kernel->parameters)
        APPEND(&parameters, record(ir, sizeof parameter,
                                   VALUES(constant(ir->i32, parameter.offset), constant(ir->i32, parameter.size))));
    if (!LLVMIsDeclaration(kernel->run_thread))
        LLVMSetLinkage(kernel->run_thread, LLVMInternalLinkage);
    LLVMValueRef fields[] = {
        constant_string(ir, cushim_unmarked_symbol(kernel->name)),
        host_handle(unit, kernel->name),
        kernel->run_thread,
        kernel->find_block_entry ? kernel->find_block_entry : LLVMConstNull(ir->pointer),
        table_of(ir, "cushim.parameter_table", &parameters),
        constant(ir->i32, parameters.count),
        constant(ir->i32, kernel->parameter_bytes),
        constant(ir->i32, kernel->needs.static_shared_bytes),
        constant(ir->i32, kernel->needs.dynamic_shared_offset),
        constant(ir->i32, kernel->needs.local_bytes),
        constant(ir->i32, kernel->max_threads),
        constant(ir->i32, kernel->needs.flags | (unit->options.has_no_image ? CUSHIM_KERNEL_HAS_NO_IMAGE : 0)),
        constant(ir->i32, unit->options.architecture),
        LLVMConstNull(ir->pointer),
    };
    return record(ir, sizeof(struct cushim_kernel), fields, COUNT_OF(fields));
}

/* Device code, under -rdc also another unit's, launches a kernel by the address of its row. */
static void publish_descriptor(const struct unit *unit, const struct kernel *kernel, LLVMValueRef row)
{
    const struct ir *ir = &unit->device;
    LLVMValueRef stand_in = LLVMGetNamedGlobal(ir->module, kernel->descriptor_name);
    if (stand_in)
        replace_global(stand_in, row);
    if (unit->options.relocatable)
        LLVMSetLinkage(LLVMAddAlias2(ir->module, ir->i8, 0, row, format_string(DEVICE_PREFIX "%s", kernel->name)),
                       LLVMWeakAnyLinkage);
    if (unit->kept_code)
        add_hidden_alias(ir, row_symbol(unit, kernel), row);
}

static LLVMValueRef kernel_table(const struct unit *unit)
{
    const struct ir *ir = &unit->device;
    value_list rows = {0};
    FOR_EACH (kernel, unit->kernels)
        APPEND(&rows, describe_kernel(unit, kernel));
    LLVMValueRef table = table_of(ir, "cushim.kernel_table", &rows);
    /* The link's constructor adds simd code. */
    if (unit->kept_code && rows.count)
        LLVMSetGlobalConstant(table, false);
    FOR_EACH (kernel, unit->kernels)
        publish_descriptor(unit, kernel,
                           LLVMConstGEP2(LLVMTypeOf(rows.items[0]), table, VALUES(constant(ir->i64, kernel_index))));
    return table;
}

static LLVMValueRef variable_table(const struct unit *unit)
{
    const struct ir *ir = &unit->device;
    value_list rows = {0};
    FOR_EACH (variable, unit->variables) {
        if (unit->options.has_no_image && variable.kind != CUSHIM_VARIABLE_COMMON_SHARED)
            variable.kind = CUSHIM_VARIABLE_WITHOUT_IMAGE;
        LLVMValueRef fields[] = {
            constant_string(ir, cushim_unmarked_symbol(variable.name)),
            host_handle(unit, variable.name),
            variable.storage,
            constant(ir->i64, variable.size),
            constant(ir->i32, variable.alignment),
            constant(ir->i32, variable.kind),
        };
        APPEND(&rows, record(ir, sizeof(struct cushim_variable), fields, COUNT_OF(fields)));
    }
    return table_of(ir, "cushim.variable_table", &rows);
}

/* Puts the strings and tables of device code in a section of their own, by which the core tells them from the host's.
 */
void gather_constants(struct unit *unit)
{
    FOR_EACH_OF (global, global_variables(unit->device.module)) {
        if (!LLVMIsGlobalConstant(global) || LLVMIsDeclaration(global) || !LLVMGetFirstUse(global))
            continue;
        /* Some hold addresses, and a section has one set of rights. */
        LLVMSetGlobalConstant(global, false);
        LLVMSetUnnamedAddress(global, LLVMNoUnnamedAddr);
        LLVMSetSection(global, CONSTANTS_SECTION);
    }
}

/* The linker defines these. They are weak, since there may be no such section. */
static LLVMValueRef section_bound(const struct ir *ir, const char *name)
{
    LLVMValueRef bound = LLVMAddGlobal(ir->module, ir->i8, name);
    LLVMSetLinkage(bound, LLVMExternalWeakLinkage);
    LLVMSetVisibility(bound, LLVMHiddenVisibility);
    return bound;
}

static LLVMValueRef module_record(const struct unit *unit)
{
    const struct ir *ir = &unit->device;
    bool has_twin = !unit->options.twin && (unit->kernels.count || unit->options.relocatable);
    size_t bitcode_bytes = has_twin ? LLVMGetBufferSize(unit->device_bitcode) : 0;
    LLVMValueRef bitcode =
        LLVMConstStringInContext2(ir->context, LLVMGetBufferStart(unit->device_bitcode), bitcode_bytes, true);
    LLVMValueRef fields[] = {
        constant(ir->i32, CUSHIM_ABI_VERSION),
        constant(ir->i32, unit->kernels.count),
        constant(ir->i32, unit->variables.count),
        kernel_table(unit),
        variable_table(unit),
        constant_string(ir, unit->source),
        constant_string(ir, unit->target.required_features),
        bitcode_bytes ? private_constant(ir, "cushim.bitcode", bitcode) : LLVMConstNull(ir->pointer),
        constant(ir->i64, bitcode_bytes),
        section_bound(ir, "__start_" CONSTANTS_SECTION),
        section_bound(ir, "__stop_" CONSTANTS_SECTION),
        constant_string(ir, unit->options.simd ? unit->target.simd_features : ""),
        LLVMConstNull(ir->pointer),
    };
    return private_constant(ir, "cushim.module", record(ir, sizeof(struct cushim_module), fields, COUNT_OF(fields)));
}

/* Ends the function that is being built, and lists it among the constructors or destructors. */
static void add_to_list(const struct ir *ir, const char *list_name)
{
    LLVMValueRef function = function_of(LLVMBuildRetVoid(ir->builder));

    LLVMValueRef fields[] = {constant(ir->i32, CONSTRUCTOR_PRIORITY), function, LLVMConstNull(ir->pointer)};
    LLVMValueRef entry = LLVMConstStructInContext(ir->context, fields, COUNT_OF(fields), false);
    LLVMValueRef earlier = LLVMGetNamedGlobal(ir->module, list_name);
    value_list entries = {0};
    APPEND(&entries, entry);
    for (int i = 0; earlier && i < LLVMGetNumOperands(LLVMGetInitializer(earlier)); i++)
        APPEND(&entries, operand(LLVMGetInitializer(earlier), i));
    delete_global(ir, list_name);
    define_variable(ir, list_name, LLVMConstArray2(LLVMTypeOf(entry), entries.items, entries.count),
                    LLVMAppendingLinkage);
}

void end_constructor(const struct ir *ir)
{
    add_to_list(ir, "llvm.global_ctors");
}

void prefix_variables(struct unit *unit)
{
    FOR_EACH_OF (global, global_variables(unit->device.module))
        if (!starts_with(name_of(global), "llvm.") && !starts_with(name_of(global), "cushim"))
            rename_value(global, format_string(DEVICE_PREFIX "%s", name_of(global)));
}

void build_module_table(struct unit *unit)
{
    const struct ir *ir = &unit->device;
    /* With -rdc, functions alone make a module too: the twin of a kernel that calls them needs their bitcode. */
    bool has_device_code = unit->kernels.count || unit->variables.count || unit->options.relocatable;
    if (!has_device_code && !unit->options.check && !unit->options.prebuilt)
        return;
    LLVMValueRef module = module_record(unit);
    if (unit->options.prebuilt)
        define_constant(ir, CUSHIM_PREBUILT_SYMBOL, module, LLVMExternalLinkage);
    begin_function(ir, "cushim.load", ir->void_type, NULL, 0);
    if (unit->options.check)
        start_checker(unit);
    build_call(ir, "cushim_module_load", ir->void_type, VALUES(module));
    end_constructor(ir);
    begin_function(ir, "cushim.unload", ir->void_type, NULL, 0);
    build_call(ir, "cushim_module_unload", ir->void_type, VALUES(module));
    add_to_list(ir, "llvm.global_dtors");
}

/* Late units */

/* The runtime asks for a unit for fibers if it needs one, and a link finds that code in the objects. */
void drop_thread_code(struct unit *unit)
{
    const struct ir *ir = &unit->device;
    FOR_EACH (kernel, unit->kernels)
        if (unit->options.link || (kernel->find_block_entry && !kernel->obstacle)) {
            make_empty(ir, kernel->run_thread);
            position_at_entry(ir, kernel->run_thread);
            build_call(ir, "cushim_trap", ir->void_type, NULL, 0);
        }
}

/* A unit holds all that its kernel can run, so no other has a say in these offsets. */
static void place_common_shared(const struct unit *unit)
{
    uint64_t end = CUSHIM_SHARED_COMMON_START;
    FOR_EACH (variable, unit->variables) {
        if (variable.kind != CUSHIM_VARIABLE_COMMON_SHARED)
            fail("--late needs the variable %s to be .extern", variable.name);
        end = round_up(end, variable.alignment);
        LLVMSetInitializer(variable.storage, constant(unit->device.i32, end));
        end += variable.size;
    }
}

static LLVMValueRef link_table(const struct unit *unit)
{
    const struct ir *ir = &unit->device;
    value_list rows = {0};
    FOR_EACH (link, unit->links)
        APPEND(&rows, record(ir, sizeof(struct cushim_link),
                             VALUES(LLVMConstNull(ir->pointer), constant_string(ir, link.name),
                                    constant(ir->i64, link.is_runtimes))));
    LLVMValueRef table = table_of(ir, "cushim.links", &rows);
    if (rows.count)
        LLVMSetGlobalConstant(table, false);
    FOR_EACH (link, unit->links)
        replace_global(link.slot,
                       LLVMConstGEP2(LLVMTypeOf(rows.items[0]), table, VALUES(constant(ir->i64, link_index))));
    return table;
}

void build_unit_table(struct unit *unit)
{
    const struct ir *ir = &unit->device;
    if (unit->kernels.count != 1)
        fail("--late needs one kernel, and got %zu", unit->kernels.count);
    const struct kernel *kernel = unit->kernels.items[0];
    place_common_shared(unit);
    LLVMValueRef fields[] = {
        constant(ir->i32, CUSHIM_ABI_VERSION),
        constant(ir->i32, false),
        kernel->run_thread,
        kernel->find_block_entry ? kernel->find_block_entry : LLVMConstNull(ir->pointer),
        constant(ir->i32, kernel->needs.dynamic_shared_offset),
        constant(ir->i32, kernel->needs.local_bytes),
        constant(ir->i32, kernel->needs.flags),
        constant(ir->i32, unit->links.count),
        link_table(unit),
        kernel->obstacle ? constant_string(ir, kernel->obstacle) : LLVMConstNull(ir->pointer),
        section_bound(ir, "__start_" CONSTANTS_SECTION),
        section_bound(ir, "__stop_" CONSTANTS_SECTION),
        constant_string(ir, kernel->find_block_entry ? unit->target.simd_features : ""),
    };
    LLVMValueRef contents = record(ir, sizeof(struct cushim_unit), fields, COUNT_OF(fields));
    LLVMSetInitializer(LLVMAddGlobal(ir->module, LLVMTypeOf(contents), CUSHIM_UNIT_SYMBOL), contents);
}
