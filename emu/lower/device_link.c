/* device_link.c: simd code for the kernels that call other files, once all files are known.
 *
 * An object's code for such a kernel runs on fibers, since nothing is known of its callees. The link reads the scalar
 * code that all objects have kept (emit/kept_code.c) and lowers these kernels again, each with its own copies of the
 * callees, as if there were one file. It adds an object to the program, whose constructor puts the simd code into each
 * kernel's row. Variables and function addresses remain those of the first objects. */
#include "emu/lower/device_link.h"

#include "emu/lower/emit/kept_code.h"
#include "emu/lower/emit/table.h"
#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/passes.h"
#include "emu/lower/scalar/indirect_calls.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Object.h>
#include <string.h>

/* Loading */

static LLVMMemoryBufferRef find_section(const struct unit *link)
{
    char *message = NULL;
    LLVMBinaryRef object = LLVMCreateBinary(link->device_bitcode, NULL, &message);
    if (!object)
        fail("%s is not an object: %s", link->options.device_path, message);
    LLVMSectionIteratorRef at = LLVMObjectFileCopySectionIterator(object);
    for (; !LLVMObjectFileIsSectionIteratorAtEnd(object, at); LLVMMoveToNextSection(at))
        if (LLVMGetSectionName(at) && strcmp(LLVMGetSectionName(at), KEPT_CODE_SECTION) == 0)
            return LLVMCreateMemoryBufferWithMemoryRange(LLVMGetSectionContents(at), LLVMGetSectionSize(at), "", false);
    return LLVMCreateMemoryBufferWithMemoryRange("", 0, "", false);
}

/* Equal nodes of a context are one. */
static LLVMValueRef target_of(LLVMModuleRef module)
{
    LLVMValueRef node = NULL;
    if (LLVMGetNamedMetadataNumOperands(module, TARGET_METADATA) != 1)
        fail("another version of cushim compiled one of the objects; rebuild it");
    LLVMGetNamedMetadataOperands(module, TARGET_METADATA, &node);
    return node;
}

/* Which of several weak definitions the program gets is not known here. */
static void forget_replaceable(LLVMModuleRef module)
{
    FOR_EACH_OF (function, defined_functions(module))
        if (LLVMGetLinkage(function) == LLVMWeakAnyLinkage || LLVMGetLinkage(function) == LLVMLinkOnceAnyLinkage) {
            delete_body(function);
            LLVMSetSubprogram(function, NULL);
            LLVMSetLinkage(function, LLVMExternalLinkage);
        }
}

void load_kept_code(struct unit *link, LLVMContextRef context)
{
    LLVMMemoryBufferRef section = find_section(link);
    LLVMModuleRef all = LLVMModuleCreateWithNameInContext("device link", context);
    LLVMValueRef target = NULL;
    uint64_t bytes = 0;
    for (size_t at = 0, end = LLVMGetBufferSize(section); at < end; at = round_up(at + bytes, sizeof bytes)) {
        if (end - at >= sizeof bytes)
            memcpy(&bytes, LLVMGetBufferStart(section) + at, sizeof bytes);
        at += sizeof bytes;
        if (at > end || bytes > end - at)
            fail("an object's section " KEPT_CODE_SECTION " is damaged");
        LLVMMemoryBufferRef record =
            LLVMCreateMemoryBufferWithMemoryRange(LLVMGetBufferStart(section) + at, bytes, "", false);
        LLVMModuleRef module = bytes ? parse_module(context, record) : NULL;
        target = target || !module ? target : target_of(module);
        if (!module || target_of(module) != target) {
            link->lacks_code = true;
            continue;
        }
        forget_replaceable(module);
        if (LLVMLinkModules2(all, module))
            fail("cannot link the device code of the objects");
    }
    link->device = ir_open(all);
    if (!target)
        return;
    link->options.triple = metadata_text(operand(target, 0));
    link->options.cpu = metadata_text(operand(target, 1));
    link->options.features = metadata_text(operand(target, 2));
}

/* Passes */

void find_kept_kernels(struct unit *link)
{
    FOR_EACH_OF (function, defined_functions(link->device.module)) {
        struct kernel *kernel = read_kept_kernel(function);
        if (!kernel)
            continue;
        kernel->position = link->kernels.count;
        APPEND(&link->kernels, kernel);
    }
}

/* Weak, so that it takes nothing from an archive that the program would do without. */
static LLVMValueRef make_weak_reference(LLVMValueRef declaration)
{
    LLVMSetLinkage(declaration, LLVMExternalWeakLinkage);
    LLVMSetVisibility(declaration, LLVMDefaultVisibility);
    return declaration;
}

/* A new variable, since LLVM-C cannot take back that an old one is known to be in this object. */
static LLVMValueRef take_symbol_of(const struct ir *ir, LLVMValueRef global, LLVMTypeRef type)
{
    const char *name = format_string("%s", name_of(global));
    rename_value(global, format_string("%s.copy", name));
    return make_weak_reference(LLVMAddGlobal(ir->module, type, name));
}

/* Leaves: only the kernels' entries external, and no call through a pointer unless its target may be unknown. */
void refer_to_objects(struct unit *link)
{
    const struct ir *ir = &link->device;
    FOR_EACH_OF (function, defined_functions(ir->module)) {
        if (is_address_taken(function))
            set_address(function, take_symbol_of(ir, function, ir->i8));
        if (!kernel_of(link, function))
            LLVMSetLinkage(function, LLVMInternalLinkage);
    }
    for (LLVMValueRef each = LLVMGetFirstFunction(ir->module); each; each = LLVMGetNextFunction(each))
        link->lacks_code |= LLVMIsDeclaration(each) && is_address_taken(each);
    if (!link->lacks_code)
        promote_indirect_calls(link);
    FOR_EACH_OF (variable, global_variables(ir->module)) {
        if (has_local_linkage(variable) || LLVMIsDeclaration(variable))
            continue;
        LLVMValueRef reference = take_symbol_of(ir, variable, LLVMGlobalGetValueType(variable));
        LLVMSetAlignment(reference, LLVMGetAlignment(variable));
        LLVMSetGlobalConstant(reference, LLVMIsGlobalConstant(variable));
        replace_global(variable, reference);
    }
}

static void hand_over(const struct ir *ir, const struct kernel *kernel)
{
    LLVMValueRef row = LLVMGetNamedGlobal(ir->module, kernel->descriptor_name);
    row = make_weak_reference(row ? row : LLVMAddGlobal(ir->module, ir->i8, kernel->descriptor_name));
    LLVMBasicBlockRef present = new_block(ir, "present"), next = new_block(ir, "next");
    LLVMBuildCondBr(ir->builder, build_is_nonzero(ir, row), present, next);

    position_at_end(ir, present);
    build_store(ir, kernel->find_block_entry, build_offset(ir, row, offsetof(struct cushim_kernel, find_block_entry)));
    /* The file had to assume that the callees poll. */
    LLVMValueRef flags = build_offset(ir, row, offsetof(struct cushim_kernel, flags));
    LLVMValueRef kept = build_with_constant(ir, LLVMAnd, build_load(ir, ir->i32, flags), ~CUSHIM_KERNEL_POLLS);
    build_store(ir, build_with_constant(ir, LLVMOr, kept, kernel->needs.flags), flags);
    build_store(ir, constant(ir->i32, kernel->needs.local_bytes),
                build_offset(ir, row, offsetof(struct cushim_kernel, local_bytes)));
    LLVMBuildBr(ir->builder, next);
    position_at_end(ir, next);
}

void hand_over_simd_code(struct unit *link)
{
    begin_function(&link->device, "cushim.hand_over", link->device.void_type, NULL, 0);
    FOR_EACH (kernel, link->kernels)
        hand_over(&link->device, kernel);
    end_constructor(&link->device);
}
