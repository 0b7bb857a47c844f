/* ir_edit.c: changes to existing IR, and the walker that simple passes hand their rewrite to. */
#include "emu/lower/ir.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void replace_instruction(LLVMValueRef instruction, LLVMValueRef replacement)
{
    if (LLVMGetFirstUse(instruction))
        LLVMReplaceAllUsesWith(instruction, replacement);
    LLVMInstructionEraseFromParent(instruction);
}

void rename_value(LLVMValueRef value, const char *name)
{
    LLVMSetValueName2(value, name, strlen(name));
}

void delete_body(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (instruction, instructions)
        replace_instruction(instruction, LLVMGetFirstUse(instruction) ? LLVMGetPoison(LLVMTypeOf(instruction)) : NULL);
    free(instructions.items);
    while (LLVMGetFirstBasicBlock(function))
        LLVMDeleteBasicBlock(LLVMGetFirstBasicBlock(function));
}

static unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

void add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name, uint64_t value)
{
    assert(attribute_kind(name));
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMAddAttributeAtIndex(function, index, LLVMCreateEnumAttribute(context, attribute_kind(name), value));
}

void remove_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name)
{
    if (attribute_kind(name))
        LLVMRemoveEnumAttributeAtIndex(function, index, attribute_kind(name));
    else
        LLVMRemoveStringAttributeAtIndex(function, index, name, strlen(name));
}

LLVMAttributeRef find_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name)
{
    if (attribute_kind(name))
        return LLVMGetEnumAttributeAtIndex(function, index, attribute_kind(name));
    return LLVMGetStringAttributeAtIndex(function, index, name, strlen(name));
}

void rewrite_function(const struct ir *ir, LLVMValueRef function, instruction_rewriter *rewrite)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (instruction, instructions) {
        position_before(ir, instruction);
        LLVMValueRef replacement = rewrite(ir, instruction);
        if (replacement)
            replace_instruction(instruction, replacement);
    }
    free(instructions.items);
}

void rewrite_module(const struct ir *ir, instruction_rewriter *rewrite)
{
    value_list functions = defined_functions(ir->module);
    FOR_EACH (function, functions)
        rewrite_function(ir, function, rewrite);
    free(functions.items);
}

static bool is_compound_constant(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) || LLVMIsAConstantStruct(value) || LLVMIsAConstantArray(value);
}

static LLVMValueRef build_like_constant(const struct ir *ir, LLVMValueRef model, const value_list *parts)
{
    if (!LLVMIsAConstantExpr(model)) {
        LLVMValueRef aggregate = LLVMGetUndef(LLVMTypeOf(model));
        FOR_EACH (part, *parts)
            aggregate = LLVMBuildInsertValue(ir->builder, aggregate, part, part_index, "");
        return aggregate;
    }
    LLVMOpcode opcode = LLVMGetConstOpcode(model);
    if (opcode == LLVMGetElementPtr)
        return LLVMBuildGEP2(ir->builder, LLVMGetGEPSourceElementType(model), parts->items[0], parts->items + 1,
                             parts->count - 1, "");
    if (parts->count == 1)
        return build_cast(ir, opcode, parts->items[0], LLVMTypeOf(model));
    return build_binary(ir, opcode, parts->items[0], parts->items[1]);
}

static LLVMValueRef with_replacements(const struct ir *ir, LLVMValueRef value, const struct map *replacements)
{
    if (map_get(replacements, value))
        return map_get(replacements, value);
    if (!is_compound_constant(value))
        return value;

    value_list parts = {0};
    bool changed = false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        APPEND(&parts, with_replacements(ir, operand(value, i), replacements));
        changed |= parts.items[i] != operand(value, i);
    }
    LLVMValueRef result = changed ? build_like_constant(ir, value, &parts) : value;
    free(parts.items);
    return result;
}

void replace_globals_in(const struct ir *ir, const value_list *instructions, const struct map *replacements)
{
    FOR_EACH (instruction, *instructions)
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
            LLVMValueRef old = operand(instruction, i);
            LLVMValueRef replacement = old && LLVMIsAConstant(old) ? with_replacements(ir, old, replacements) : old;
            if (replacement != old)
                LLVMSetOperand(instruction, i, replacement);
        }
}

static void find_globals_among_operands(LLVMValueRef user, struct map *seen, value_list *globals)
{
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef part = operand(user, i);
        if (LLVMIsAGlobalVariable(part) && set_add(seen, part))
            APPEND(globals, part);
        else if (is_compound_constant(part))
            find_globals_among_operands(part, seen, globals);
    }
}

void find_globals_in(const value_list *instructions, value_list *globals)
{
    struct map seen = {0};
    FOR_EACH (global, *globals)
        set_add(&seen, global);
    FOR_EACH (instruction, *instructions)
        find_globals_among_operands(instruction, &seen, globals);
    map_clear(&seen);
}
