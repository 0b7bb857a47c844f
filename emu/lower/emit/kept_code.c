/* kept_code.c: under -rdc, keep a file's scalar code in its object for ../device_link.c.
 *
 * It is taken once every result is decided and shared memory is laid out, so the simd code that comes of it agrees with
 * the fiber code beside it. It refers to the object's own variables and function addresses. Those that are local to the
 * file get a second, hidden symbol:
 *
 *     static __device__ int count;      is cushim.of.<digest of the file>.7 in the kept code, and an alias of count */
#include "emu/lower/emit/kept_code.h"

#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/part.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/passes.h"
#include "emu/lower/scalar/shared.h"
#include "emu/support/cache.h"

#include <inttypes.h>
#include <llvm-c/BitWriter.h>
#include <string.h>

#define NAME_ATTRIBUTE "cushim-kernel"
#define SITE_ATTRIBUTE "cushim-site"
#define ROW_ATTRIBUTE "cushim-row"
#define NUMBERS_ATTRIBUTE "cushim-numbers"

/* Kernels */

typedef LIST(uint32_t *) number_list;

/* All but its launches, which follow these. */
static number_list numbers_of(struct kernel *kernel)
{
    number_list numbers = {0};
    APPEND(&numbers, &kernel->parameter_bytes);
    APPEND(&numbers, &kernel->max_threads);
    APPEND(&numbers, &kernel->is_exported);
    APPEND(&numbers, &kernel->needs.static_shared_bytes);
    APPEND(&numbers, &kernel->needs.dynamic_shared_offset);
    APPEND(&numbers, &kernel->needs.flags);
    return numbers;
}

const char *row_symbol(const struct unit *file, const struct kernel *kernel)
{
    return format_string("cushim.of.%s.%s", file->digest, kernel->name);
}

static void describe_kernel(const struct unit *file, struct kernel *kernel, LLVMValueRef entry)
{
    const char *text = "";
    SCOPED number_list numbers = numbers_of(kernel);
    FOR_EACH (number, numbers)
        text = format_string("%s %u", text, *number);
    FOR_EACH (size, kernel->launches)
        text = format_string("%s %u %u %u", text, size.x, size.y, size.z);
    add_string_attribute(entry, NUMBERS_ATTRIBUTE, text);
    add_string_attribute(entry, NAME_ATTRIBUTE, kernel->name);
    add_string_attribute(entry, SITE_ATTRIBUTE, kernel->site);
    add_string_attribute(entry, ROW_ATTRIBUTE, row_symbol(file, kernel));
    rename_value(entry, format_string("%s.%s", name_of(entry), file->digest));
}

struct kernel *read_kept_kernel(LLVMValueRef function)
{
    char *text = attribute_text(function, NUMBERS_ATTRIBUTE);
    if (!text)
        return NULL;
    struct kernel *kernel = allocate(1, sizeof *kernel);
    kernel->name = attribute_text(function, NAME_ATTRIBUTE);
    kernel->site = attribute_text(function, SITE_ATTRIBUTE);
    kernel->descriptor_name = attribute_text(function, ROW_ATTRIBUTE);
    kernel->run_thread = function;
    SCOPED number_list numbers = numbers_of(kernel);
    FOR_EACH (number, numbers)
        *number = (uint32_t)strtoul(text, &text, 10);
    while (*text) {
        uint32_t size[3];
        for (size_t axis = 0; axis < COUNT_OF(size); axis++)
            size[axis] = (uint32_t)strtoul(text, &text, 10);
        APPEND(&kernel->launches, (struct cushim_xyz){size[0], size[1], size[2]});
    }
    /* They would reach the kernel's key in the cache. */
    remove_attribute(function, LLVMAttributeFunctionIndex, SITE_ATTRIBUTE);
    remove_attribute(function, LLVMAttributeFunctionIndex, ROW_ATTRIBUTE);
    return kernel;
}

/* The copy */

struct keeper {
    struct unit *file;
    struct ir ir;      /* of the copy */
    struct map copies; /* of functions and variables */
    value_list globals;
};

static struct keeper copy_module(struct unit *file)
{
    LLVMModuleRef module = file->device.module;
    struct keeper keeper = {.file = file, .ir = ir_open(LLVMCloneModule(module)), .globals = global_variables(module)};
    SCOPED value_list copies = global_variables(keeper.ir.module);
    FOR_EACH_OF (function, defined_functions(module))
        APPEND(&keeper.globals, function);
    FOR_EACH_OF (function, defined_functions(keeper.ir.module))
        APPEND(&copies, function);
    FOR_EACH (global, keeper.globals)
        map_put(&keeper.copies, global, copies.items[global_index]);
    return keeper;
}

static void keep_kernel(const struct keeper *keeper, struct kernel *kernel)
{
    LLVMValueRef entry = map_get(&keeper->copies, kernel->run_thread);
    struct reach reach = reach_of(keeper->file, kernel->run_thread);
    kernel->awaits_link = reach.leaves_module;
    CLEAR(&reach.functions);
    if (!kernel->awaits_link) {
        make_empty(&keeper->ir, entry);
        LLVMSetLinkage(entry, LLVMInternalLinkage);
        return;
    }
    struct kernel copy = {0};
    FOR_EACH (global, keeper->globals)
        if (map_get(&kernel->shared_offsets, global))
            map_put(&copy.shared_offsets, map_get(&keeper->copies, global), map_get(&kernel->shared_offsets, global));
    address_shared_variables(&keeper->ir, entry, &copy);
    map_clear(&copy.shared_offsets);
    describe_kernel(keeper->file, kernel, entry);
}

/* Nothing can tell a copy of a string, or of a function that is only called. */
static bool needs_symbol(LLVMValueRef global)
{
    if (!has_local_linkage(global))
        return false;
    if (LLVMIsAFunction(global))
        return is_address_taken(global);
    return !LLVMIsGlobalConstant(global) || LLVMGetUnnamedAddress(global) != LLVMGlobalUnnamedAddr;
}

static void name_locals(const struct keeper *keeper)
{
    struct unit *file = keeper->file;
    FOR_EACH (global, keeper->globals) {
        if (!needs_symbol(global))
            continue;
        const char *name = LLVMIsAFunction(global) ? format_string("%s.%s", name_of(global), file->digest)
                                                   : format_string("cushim.of.%s.%zu", file->digest, global_index);
        LLVMValueRef copy = map_get(&keeper->copies, global);
        rename_value(copy, name);
        LLVMSetLinkage(copy, LLVMExternalLinkage);
        APPEND(&file->aliases, (struct alias){name, global});
    }
}

static void name_rows(const struct keeper *keeper, const struct kernel *kernel)
{
    LLVMValueRef stand_in = LLVMGetNamedGlobal(keeper->ir.module, kernel->descriptor_name);
    if (stand_in)
        rename_value(stand_in, row_symbol(keeper->file, kernel));
}

static void note_target(const struct ir *ir, const struct target *target)
{
    const char *const texts[] = {target->triple, LLVMGetTargetMachineCPU(target->machine),
                                 LLVMGetTargetMachineFeatureString(target->machine)};
    LLVMValueRef strings[COUNT_OF(texts)];
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        strings[i] = LLVMMDStringInContext(ir->context, TEXT(texts[i]));
    LLVMAddNamedMetadataOperand(ir->module, TARGET_METADATA,
                                LLVMMDNodeInContext(ir->context, strings, COUNT_OF(strings)));
}

static uint64_t digest_buffer(uint64_t digest, LLVMMemoryBufferRef buffer)
{
    return cushim_digest_bytes(digest, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
}

/* Needs: shared memory laid out.  Leaves: the module unchanged, and the kernels marked that wait for the link. */
void keep_code_for_link(struct unit *file)
{
    LLVMMemoryBufferRef host = read_file(file->options.host_path);
    file->digest = format_string("%016" PRIx64, digest_buffer(digest_buffer(0, host), file->device_bitcode));
    LLVMDisposeMemoryBuffer(host);

    struct keeper keeper = copy_module(file);
    FOR_EACH (kernel, file->kernels) {
        keep_kernel(&keeper, kernel);
        name_rows(&keeper, kernel);
    }
    FOR_EACH (part, file->parts)
        name_rows(&keeper, part->kernel);
    FOR_EACH_OF (function, defined_functions(keeper.ir.module))
        address_shared_variables(&keeper.ir, function, NULL);
    name_locals(&keeper);
    set_used_globals(&keeper.ir, &(value_list){0});
    note_target(&keeper.ir, &file->target);
    run_passes(NULL, keeper.ir.module, "globaldce");
    file->kept_code = LLVMWriteBitcodeToMemoryBuffer(keeper.ir.module);
    LLVMDisposeModule(keeper.ir.module);
    map_clear(&keeper.copies);
    CLEAR(&keeper.globals);
}

/* The object */

void add_hidden_alias(const struct ir *ir, const char *name, LLVMValueRef address)
{
    LLVMValueRef alias = LLVMAddAlias2(ir->module, ir->i8, 0, address, name);
    LLVMSetLinkage(alias, LLVMWeakAnyLinkage);
    LLVMSetVisibility(alias, LLVMHiddenVisibility);
}

/* Needs: nothing deleted since the code was kept. */
void store_kept_code(struct unit *file)
{
    const struct ir *ir = &file->device;
    FOR_EACH (alias, file->aliases)
        add_hidden_alias(ir, alias.name, alias.local);

    size_t bytes = file->kept_code ? LLVMGetBufferSize(file->kept_code) : 0;
    LLVMValueRef fields[] = {
        constant(ir->i64, bytes),
        LLVMConstStringInContext2(ir->context, bytes ? LLVMGetBufferStart(file->kept_code) : "", bytes, true),
    };
    LLVMValueRef record =
        define_constant(ir, "cushim.kept_code", LLVMConstStructInContext(ir->context, fields, COUNT_OF(fields), false),
                        LLVMWeakAnyLinkage);
    LLVMSetVisibility(record, LLVMHiddenVisibility);
    LLVMSetAlignment(record, sizeof(uint64_t));
    LLVMSetSection(record, KEPT_CODE_SECTION);
    /* The linker leaves it out of the program. */
    LLVMGlobalSetMetadata(record, LLVMGetMDKindIDInContext(ir->context, TEXT("exclude")),
                          LLVMMDNodeInContext2(ir->context, NULL, 0));
}
