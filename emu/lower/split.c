/* split.c: give each kernel a module of its own, with private copies of the functions that it calls.
 *
 * What has an address must stay one thing for all kernels. Variables stay in the file's module, and a unit sees them as
 * available_externally: with the contents if they are constant, and otherwise only the shape. For functions that would
 * not do, since a call through a pointer may lead to any whose address is taken, and the caller's code depends on what
 * all of those do. So these kernels stay in the file's module, and are lowered together:
 *
 * - those that use the address of a function or kernel, as a vtable does, or call through a pointer;
 * - those that call into another file, whose simd code the link makes from what that module keeps. */
#include "emu/lower/split.h"

#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/scalar/shared.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Linker.h>
#include <string.h>

static bool is_never_read(LLVMValueRef local)
{
    FOR_EACH_OF (user, users_of(local))
        if (!is_call_to(user, "llvm.lifetime.") && !(opcode_of(user) == LLVMStore && operand(user, 0) != local))
            return false;
    return true;
}

/* After `constexpr auto f = g;` clang calls g by its name, but still stores its address, which would tie the kernel. */
LLVMValueRef drop_unread_address(const struct ir *ir, LLVMValueRef store, void *data)
{
    (void)data;
    bool is_unread = opcode_of(store) == LLVMStore && LLVMIsAFunction(operand(store, 0)) &&
                     LLVMIsAAllocaInst(operand(store, 1)) && is_never_read(operand(store, 1));
    if (is_unread)
        LLVMSetOperand(store, 0, LLVMConstNull(ir->pointer));
    return NULL;
}

/* Adds a value to a set, with every function and constant that leads to it. */
static void mark_with_users(struct map *set, LLVMValueRef value)
{
    if (LLVMIsAInstruction(value))
        value = function_of(value);
    if (!set_add(set, value))
        return;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
        if (!LLVMIsAGlobalVariable(LLVMGetUser(use)) || LLVMIsGlobalConstant(LLVMGetUser(use)))
            mark_with_users(set, LLVMGetUser(use));
}

/* Sets of the functions that, with all that they call, do these things. */
struct ties {
    struct map need_addresses, leave_file;
};

static void find_ties_of(struct ties *ties, LLVMValueRef function)
{
    /* Another file may replace a weak function. */
    if (LLVMGetLinkage(function) == LLVMWeakAnyLinkage || LLVMGetLinkage(function) == LLVMLinkOnceAnyLinkage)
        mark_with_users(&ties->need_addresses, function);
    if (LLVMIsDeclaration(function) && starts_with(name_of(function), DEVICE_PREFIX))
        mark_with_users(&ties->leave_file, function);
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
        if (!is_callee(use))
            mark_with_users(&ties->need_addresses, LLVMGetUser(use));
    FOR_EACH_OF (instruction, instructions_of(function))
        if (calls_device_code(instruction) && !callee_of(instruction))
            mark_with_users(&ties->need_addresses, function);
}

static struct ties find_ties(const struct unit *file)
{
    LLVMModuleRef module = file->device.module;
    struct ties ties = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
        find_ties_of(&ties, function);
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias; alias = LLVMGetNextGlobalAlias(alias))
        mark_with_users(&ties.need_addresses, alias);
    FOR_EACH (kernel, file->kernels)
        if (LLVMGetNamedGlobal(module, kernel->descriptor_name))
            mark_with_users(&ties.need_addresses, LLVMGetNamedGlobal(module, kernel->descriptor_name));
    return ties;
}

static bool can_stand_alone(const struct ties *ties, LLVMValueRef entry)
{
    return !map_get(&ties->need_addresses, entry) && !map_get(&ties->leave_file, entry);
}

/* Which of them the units need is known only when those are done. None can need one that leads to a function. */
static void keep_variables(struct unit *file, const struct ties *ties)
{
    value_list kept = {0}, variables = global_variables(file->device.module);
    FOR_EACH (variable, variables)
        if (is_shared_variable(variable) ||
            (!LLVMIsDeclaration(variable) && !starts_with(name_of(variable), "llvm.") &&
             !(LLVMIsGlobalConstant(variable) && map_get(&ties->need_addresses, variable))))
            APPEND(&kept, variable);
    set_used_globals(&file->device, &kept);
}

void split_kernels(struct unit *file)
{
    /* At the link, addresses are the objects' own. */
    struct ties ties = file->options.link ? (struct ties){0} : find_ties(file);
    size_t staying = 0;
    FOR_EACH (kernel, file->kernels) {
        if (!can_stand_alone(&ties, kernel->run_thread)) {
            file->kernels.items[staying++] = kernel;
            continue;
        }
        struct part *part = allocate(1, sizeof *part);
        *part =
            (struct part){kernel, format_string("%s", name_of(kernel->run_thread)), .lines.kernel_site = kernel->site};
        APPEND(&file->parts, part);
    }
    file->kernels.count = staying;
    if (!file->parts.count)
        return;
    file->unsplit_bitcode = LLVMWriteBitcodeToMemoryBuffer(file->device.module);
    FOR_EACH (part, file->parts)
        LLVMDeleteFunction(part->kernel->run_thread);
    keep_variables(file, &ties);
    run_passes(&file->target, file->device.module, "globaldce");
}

/* That the source has no name for a variable is then told by unnamed_addr. */
static void leave_to_file(LLVMValueRef variable)
{
    if (!LLVMIsGlobalConstant(variable)) {
        LLVMSetInitializer(variable, LLVMConstNull(LLVMGlobalGetValueType(variable)));
        LLVMSetExternallyInitialized(variable, true);
    }
    if (LLVMGetLinkage(variable) == LLVMPrivateLinkage)
        LLVMSetUnnamedAddress(variable, LLVMGlobalUnnamedAddr);
    bool is_local = has_local_linkage(variable);
    LLVMSetLinkage(variable, LLVMAvailableExternallyLinkage);
    if (is_local)
        LLVMSetVisibility(variable, LLVMHiddenVisibility);
}

/* LLVM's linker takes a local or available_externally definition only if it is used, and reads a function's body only
 * then. So all but the kernel's entry are made such, and the file is linked into an empty module. */
LLVMModuleRef extract_kernel(const struct unit *file, const struct part *part, LLVMContextRef context)
{
    LLVMModuleRef whole = NULL, module = LLVMModuleCreateWithNameInContext(file->source, context);
    if (LLVMGetBitcodeModuleInContext2(context, view_of(file->unsplit_bitcode), &whole))
        fail("cannot read the file's own bitcode");
    for (LLVMValueRef each = LLVMGetFirstFunction(whole); each; each = LLVMGetNextFunction(each))
        if (!LLVMIsDeclaration(each) && !has_local_linkage(each) && strcmp(name_of(each), part->entry_name) != 0)
            LLVMSetLinkage(each, LLVMInternalLinkage);
    for (LLVMValueRef each = LLVMGetFirstGlobalAlias(whole); each; each = LLVMGetNextGlobalAlias(each))
        LLVMSetLinkage(each, LLVMInternalLinkage);
    FOR_EACH_OF (variable, global_variables(whole))
        if (LLVMGetLinkage(variable) == LLVMAppendingLinkage)
            LLVMDeleteGlobal(variable);
        else if (!LLVMIsDeclaration(variable))
            leave_to_file(variable);
    if (LLVMLinkModules2(module, whole))
        fail("cannot take kernel %s out of its file", part->kernel->name);
    return module;
}
