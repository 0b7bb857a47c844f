/* persistent.c: registers that outlive their asm statement.
 *
 *     asm("add.cc.u32 ...");  asm("addc.u32 ...");      the first stores the carry, and the second loads it
 *
 * nvcc pastes asm statements into a function after inlining, so add.cc in one small function feeds addc in the next.
 * Here each such register starts as a placeholder global. If any statement inherits it, every function that reaches it
 * is inlined. Then each function that still names it gets a stack variable in its place. */
#include "emu/lower/front/ptx/translator.h"
#include "emu/lower/ir/target.h"

#include <string.h>

static LLVMValueRef placeholder_for(struct persistent *persistent, const struct ir *ir, const struct symbol *symbol)
{
    const char *name = format_string("cushim.ptx.%s.%u", symbol->name, symbol->bits);
    LLVMValueRef placeholder = LLVMGetNamedGlobal(ir->module, name);
    if (!placeholder) {
        placeholder = LLVMAddGlobal(ir->module, LLVMIntTypeInContext(ir->context, symbol->bits), name);
        APPEND(&persistent->placeholders, placeholder);
    }
    return placeholder;
}

struct persistent start_persistent(const struct ir *ir)
{
    struct persistent persistent = {.carry = {.name = "CC.CF", .bits = 1}};
    persistent.carry.storage = placeholder_for(&persistent, ir, &persistent.carry);
    return persistent;
}

void declare_persistent(struct persistent *persistent, const struct ir *ir, const struct ptx_program *program,
                        LLVMValueRef function)
{
    for (const struct ptx_scope *scope = program->open; scope; scope = scope->parent)
        FOR_EACH (symbol, scope->symbols)
            if (symbol->bits) {
                symbol->storage = placeholder_for(persistent, ir, symbol);
                APPEND(&persistent->declarations, (struct persistent_declaration){symbol, function});
            }
}

struct symbol *inherit_register(struct persistent *persistent, const char *name, LLVMValueRef function)
{
    struct symbol *found = NULL;
    FOR_EACH (declaration, persistent->declarations)
        if (strcmp(declaration.symbol->name, name) == 0 && (!found || declaration.function == function))
            found = declaration.symbol;
    if (found)
        set_add(&persistent->inherited, found->storage);
    return found;
}

static void inline_users(LLVMValueRef value, struct map *seen)
{
    value_list users = users_of(value);
    FOR_EACH (user, users) {
        if (!LLVMIsAInstruction(user) || !set_add(seen, function_of(user)) || !LLVMGetFirstUse(function_of(user)))
            continue;
        remove_attribute(function_of(user), LLVMAttributeFunctionIndex, "optnone");
        set_inlining(function_of(user), true);
        inline_users(function_of(user), seen);
    }
}

static void bring_users_together(const struct persistent *persistent, const struct ir *ir)
{
    struct map seen = {0};
    FOR_EACH (placeholder, persistent->placeholders)
        if (map_get(&persistent->inherited, placeholder))
            inline_users(placeholder, &seen);
    /* LLVM 23 inlines no function into one for another CPU, and ours name none. */
    forget_cpu(ir->module);
    run_passes(&(struct target){0}, ir->module, "always-inline");
}

static void move_to_stack(const struct ir *ir, LLVMValueRef placeholder)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(placeholder);
    struct map variables = {0};
    value_list accesses = users_of(placeholder);
    FOR_EACH (access, accesses) {
        LLVMValueRef variable = map_get(&variables, function_of(access));
        if (!variable) {
            position_at_entry(ir, function_of(access));
            variable = build_variable(ir, type);
            /* Allocas that follow a store would still be static, but the inliner moves only a leading run of them. */
            LLVMValueRef first = variable;
            while (LLVMIsAAllocaInst(first))
                first = LLVMGetNextInstruction(first);
            position_before(ir, first);
            build_store(ir, LLVMConstNull(type), variable);
            map_put(&variables, function_of(access), variable);
        }
        LLVMSetOperand(access, opcode_of(access) == LLVMStore, variable);
    }
    map_clear(&variables);
    LLVMDeleteGlobal(placeholder);
}

void localise_persistent(struct persistent *persistent, const struct ir *ir)
{
    if (persistent->inherited.count)
        bring_users_together(persistent, ir);
    FOR_EACH (placeholder, persistent->placeholders)
        move_to_stack(ir, placeholder);
}
