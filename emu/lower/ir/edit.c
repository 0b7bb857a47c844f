/* edit.c: changes to existing IR, and the walker that simple passes hand their rewrite to. */
#include "emu/lower/ir/ir.h"

#include <assert.h>
#include <string.h>

void replace_instruction(LLVMValueRef instruction, LLVMValueRef replacement)
{
    if (LLVMGetFirstUse(instruction))
        LLVMReplaceAllUsesWith(instruction, replacement);
    LLVMInstructionEraseFromParent(instruction);
}

void replace_global(LLVMValueRef variable, LLVMValueRef replacement)
{
    LLVMReplaceAllUsesWith(variable, replacement);
    LLVMDeleteGlobal(variable);
}

void add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from)
{
    LLVMAddIncoming(phi, &value, &from, 1);
}

void rename_value(LLVMValueRef value, const char *name)
{
    LLVMSetValueName2(value, name, strlen(name));
}

/* LLVM-C cannot edit a phi's blocks, so this makes a new phi. */
static void redirect_phi(const struct ir *ir, LLVMValueRef phi, LLVMBasicBlockRef from, LLVMBasicBlockRef between)
{
    position_before(ir, phi);
    LLVMValueRef redirected = LLVMBuildPhi(ir->builder, LLVMTypeOf(phi), "");
    bool has_between = false;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
        if (block != from || !has_between)
            LLVMAddIncoming(redirected, &value, block == from ? &between : &block, 1);
        has_between |= block == from;
    }
    replace_instruction(phi, redirected);
}

LLVMBasicBlockRef split_edge(const struct ir *ir, LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    position_at_end(ir, from);
    LLVMBasicBlockRef between = new_block(ir, "edge");
    position_at_end(ir, between);
    LLVMBuildBr(ir->builder, to);

    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(from);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
        if (LLVMGetSuccessor(terminator, i) == to)
            LLVMSetSuccessor(terminator, i, between);
    for (LLVMValueRef phi = LLVMGetFirstInstruction(to), next; opcode_of(phi) == LLVMPHI; phi = next) {
        next = LLVMGetNextInstruction(phi);
        redirect_phi(ir, phi, from, between);
    }
    return between;
}

/* The earlier instructions move to a new block, which spares the successors' phis. */
void end_block_at(const struct ir *ir, LLVMValueRef last)
{
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(last);
    LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(ir->context, tail, "");
    FOR_EACH_OF (jump, users_of(LLVMBasicBlockAsValue(tail)))
        for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++)
            if (LLVMGetSuccessor(jump, i) == tail)
                LLVMSetSuccessor(jump, i, head);

    position_at_end(ir, head);
    for (LLVMValueRef moved = NULL; moved != last;) {
        moved = LLVMGetFirstInstruction(tail);
        LLVMInstructionRemoveFromParent(moved);
        take_line_of(ir, moved);
        LLVMInsertIntoBuilder(ir->builder, moved);
    }
    LLVMBuildBr(ir->builder, tail);
}

void delete_body(LLVMValueRef function)
{
    FOR_EACH_OF (instruction, instructions_of(function))
        replace_instruction(instruction, LLVMGetFirstUse(instruction) ? LLVMGetPoison(LLVMTypeOf(instruction)) : NULL);
    while (LLVMGetFirstBasicBlock(function))
        LLVMDeleteBasicBlock(LLVMGetFirstBasicBlock(function));
}

void make_empty(const struct ir *ir, LLVMValueRef function)
{
    delete_body(function);
    position_at_end(ir, LLVMAppendBasicBlockInContext(ir->context, function, ""));
    LLVMBuildRetVoid(ir->builder);
}

void delete_global(const struct ir *ir, const char *name)
{
    LLVMValueRef global = LLVMGetNamedGlobal(ir->module, name);
    if (global)
        LLVMDeleteGlobal(global);
}

void set_used_globals(const struct ir *ir, const value_list *globals)
{
    delete_global(ir, "llvm.compiler.used");
    if (!globals->count)
        return;
    LLVMValueRef array = LLVMConstArray2(ir->pointer, globals->items, globals->count);
    LLVMSetSection(define_variable(ir, "llvm.compiler.used", array, LLVMAppendingLinkage), "llvm.metadata");
}

bool has_local_linkage(LLVMValueRef global)
{
    return LLVMGetLinkage(global) == LLVMInternalLinkage || LLVMGetLinkage(global) == LLVMPrivateLinkage;
}

static unsigned metadata_kind(LLVMValueRef instruction, const char *kind)
{
    return LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(instruction)), kind, strlen(kind));
}

void set_metadata(LLVMValueRef instruction, const char *kind, LLVMValueRef *values, size_t count)
{
    LLVMValueRef node = LLVMMDNodeInContext(LLVMGetTypeContext(LLVMTypeOf(instruction)), values, count);
    LLVMSetMetadata(instruction, metadata_kind(instruction, kind), node);
}

LLVMValueRef get_metadata(LLVMValueRef instruction, const char *kind)
{
    return LLVMGetMetadata(instruction, metadata_kind(instruction, kind));
}

void drop_metadata(LLVMValueRef instruction, const char *kind)
{
    LLVMSetMetadata(instruction, metadata_kind(instruction, kind), NULL);
}

const char *metadata_text(LLVMValueRef value)
{
    unsigned length = 0;
    const char *text = value ? LLVMGetMDString(value, &length) : NULL;
    return text ? format_string("%.*s", (int)length, text) : "";
}

unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

void add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name, uint64_t value)
{
    assert(attribute_kind(name));
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMAddAttributeAtIndex(function, index, LLVMCreateEnumAttribute(context, attribute_kind(name), value));
}

void add_string_attribute(LLVMValueRef function, const char *name, const char *value)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMAttributeRef attribute = LLVMCreateStringAttribute(context, name, strlen(name), value, strlen(value));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute);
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

char *attribute_text(LLVMValueRef function, const char *name)
{
    LLVMAttributeRef attribute = find_attribute(function, LLVMAttributeFunctionIndex, name);
    unsigned length = 0;
    const char *text = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return attribute ? format_string("%.*s", (int)length, length ? text : "") : NULL;
}

void mark_call(LLVMValueRef call, const char *name)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(call));
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                             attribute_kind(name) ? LLVMCreateEnumAttribute(context, attribute_kind(name), 0)
                                                  : LLVMCreateStringAttribute(context, TEXT(name), "", 0));
}

bool has_mark(LLVMValueRef value, const char *name)
{
    return opcode_of(value) == LLVMCall &&
           LLVMGetCallSiteStringAttribute(value, LLVMAttributeFunctionIndex, TEXT(name));
}

void set_inlining(LLVMValueRef function, bool is_inlined)
{
    remove_attribute(function, LLVMAttributeFunctionIndex, is_inlined ? "noinline" : "alwaysinline");
    add_attribute(function, LLVMAttributeFunctionIndex, is_inlined ? "alwaysinline" : "noinline", 0);
}

bool rewrite_function(const struct ir *ir, LLVMValueRef function, instruction_rewriter *rewrite, void *data)
{
    bool has_replaced = false;
    FOR_EACH_OF (instruction, instructions_of(function)) {
        position_before(ir, instruction);
        LLVMValueRef replacement = rewrite(ir, instruction, data);
        if (replacement)
            replace_instruction(instruction, replacement);
        has_replaced |= replacement != NULL;
    }
    return has_replaced;
}

bool rewrite_module(const struct ir *ir, instruction_rewriter *rewrite, void *data)
{
    bool has_replaced = false;
    FOR_EACH_OF (function, defined_functions(ir->module))
        has_replaced |= rewrite_function(ir, function, rewrite, data);
    return has_replaced;
}

static bool is_compound_constant(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) || LLVMIsAConstantStruct(value) || LLVMIsAConstantArray(value) ||
           LLVMIsAConstantVector(value);
}

static LLVMValueRef build_like_constant(const struct ir *ir, LLVMValueRef model, const value_list *parts)
{
    if (!LLVMIsAConstantExpr(model)) {
        LLVMValueRef aggregate = LLVMGetUndef(LLVMTypeOf(model));
        FOR_EACH (part, *parts)
            aggregate = LLVMIsAConstantVector(model)
                            ? LLVMBuildInsertElement(ir->builder, aggregate, part, constant(ir->i32, part_index), "")
                            : LLVMBuildInsertValue(ir->builder, aggregate, part, part_index, "");
        return aggregate;
    }
    LLVMOpcode opcode = LLVMGetConstOpcode(model);
    if (opcode == LLVMGetElementPtr)
        return LLVMBuildGEP2(ir->builder, LLVMGetGEPSourceElementType(model), parts->items[0], parts->items + 1,
                             parts->count - 1, "");
    if (opcode == LLVMExtractElement)
        return LLVMBuildExtractElement(ir->builder, parts->items[0], parts->items[1], "");
    if (opcode == LLVMInsertElement)
        return LLVMBuildInsertElement(ir->builder, parts->items[0], parts->items[1], parts->items[2], "");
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

    SCOPED value_list parts = {0};
    bool changed = false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        APPEND(&parts, with_replacements(ir, operand(value, i), replacements));
        changed |= parts.items[i] != operand(value, i);
    }
    return changed ? build_like_constant(ir, value, &parts) : value;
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
    SCOPED struct map seen = {0};
    FOR_EACH (global, *globals)
        set_add(&seen, global);
    FOR_EACH (instruction, *instructions)
        find_globals_among_operands(instruction, &seen, globals);
}
