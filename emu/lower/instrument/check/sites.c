/* sites.c: the struct cushim_site of an instruction, with the calls that it was inlined through. */
#include "emu/lower/instrument/check/instrument.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/target.h"

#include <search.h>
#include <string.h>

#define CONDITIONAL_PREFIX "cushim.if."

struct text {
    const char *text;
    LLVMModuleRef module;
    LLVMValueRef global;
};

static int by_text(const void *a, const void *b)
{
    const struct text *left = a, *right = b;
    if (left->module != right->module)
        return (uintptr_t)left->module < (uintptr_t)right->module ? -1 : 1;
    return strcmp(left->text, right->text);
}

static LLVMValueRef shared_string(const struct ir *ir, const char *string)
{
    static void *texts;
    if (!string)
        return LLVMConstNull(ir->pointer);
    struct text *fresh = allocate(1, sizeof *fresh);
    *fresh = (struct text){string, ir->module, NULL};
    struct text *text = *(struct text **)tsearch(fresh, &texts, by_text);
    if (!text->global)
        text->global = constant_string(ir, string);
    return text->global;
}

static LLVMValueRef sites_at(const struct ir *ir, struct frame frame, const struct access_facts *facts, size_t count);

static LLVMValueRef caller_site(const struct ir *ir, LLVMMetadataRef location)
{
    static struct map callers;
    if (!location)
        return LLVMConstNull(ir->pointer);
    LLVMValueRef known = map_get(&callers, location);
    if (!known || LLVMGetGlobalParent(known) != ir->module)
        map_put(&callers, location, sites_at(ir, frame_at(ir->context, location), &(struct access_facts){0}, 1));
    return map_get(&callers, location);
}

static LLVMValueRef sites_at(const struct ir *ir, struct frame frame, const struct access_facts *facts, size_t count)
{
    value_list rows = {0};
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef fields[] = {
            shared_string(ir, frame.file),      shared_string(ir, frame.path),
            shared_string(ir, frame.function),  caller_site(ir, frame.caller),
            shared_string(ir, facts[i].object), constant(ir->i32, frame.line),
            constant(ir->i32, facts[i].bytes),  constant(ir->i32, facts[i].alignment ? facts[i].alignment : 1),
            constant(ir->i32, facts[i].flags),  constant(ir->i32, 0),
            LLVMConstNull(ir->pointer),
        };
        APPEND(&rows, LLVMConstStructInContext(ir->context, fields, COUNT_OF(fields), false));
    }
    LLVMValueRef array = LLVMConstArray2(LLVMTypeOf(rows.items[0]), rows.items, count);
    LLVMValueRef global = LLVMAddGlobal(ir->module, LLVMTypeOf(array), "cushim.site");
    LLVMSetInitializer(global, array);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    return global;
}

LLVMValueRef build_sites(const struct ir *ir, LLVMValueRef instruction, const struct access_facts *facts, size_t count)
{
    return sites_at(ir, frame_of(instruction), facts, count);
}

LLVMValueRef build_plain_site(const struct ir *ir, LLVMValueRef instruction, uint32_t flags)
{
    return build_sites(ir, instruction, &(struct access_facts){.flags = flags}, 1);
}

static void define_conditional(const struct ir *outer, LLVMValueRef function, const char *hook)
{
    struct ir ir = ir_open(outer->module);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    add_attribute(function, LLVMAttributeFunctionIndex, "noinline", 0);
    position_at_end(&ir, LLVMAppendBasicBlockInContext(ir.context, function, ""));
    LLVMBasicBlockRef then = new_block(&ir, "then"), end = new_block(&ir, "end");
    LLVMBuildCondBr(ir.builder, LLVMGetParam(function, 0), then, end);

    position_at_end(&ir, then);
    value_list arguments = {0};
    for (unsigned i = 1; i < LLVMCountParams(function); i++)
        APPEND(&arguments, LLVMGetParam(function, i));
    LLVMValueRef call = build_call(&ir, hook, ir.void_type, arguments.items, arguments.count);
    add_attribute(callee_of(call), LLVMAttributeFunctionIndex, "cold", 0);
    LLVMBuildBr(ir.builder, end);
    position_at_end(&ir, end);
    LLVMBuildRetVoid(ir.builder);
}

void build_call_if(const struct ir *ir, const char *hook, LLVMValueRef *condition_and_arguments, size_t count)
{
    LLVMValueRef call =
        build_call(ir, format_string(CONDITIONAL_PREFIX "%s", hook), ir->void_type, condition_and_arguments, count);
    if (LLVMIsDeclaration(callee_of(call)))
        define_conditional(ir, callee_of(call), hook);
}

void inline_conditional_calls(const struct target *target, LLVMModuleRef module)
{
    value_list functions = defined_functions(module);
    FOR_EACH (function, functions)
        if (starts_with(name_of(function), CONDITIONAL_PREFIX)) {
            remove_attribute(function, LLVMAttributeFunctionIndex, "noinline");
            add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
        }
    run_passes(target, module, "always-inline");
}
