/* assembly.c: makes a function of each asm statement, since LLVM-C cannot split the block that it stands in.
 *
 * The function has the asm's own type. Its operands are the registers %0, %1, ... of the outermost scope; constant ones
 * are pasted into the text, as nvcc does. All statements are parsed before any is translated, because one may use
 * registers that another declares.
 *
 * Needs: the nvptx module as clang left it.  Leaves: in place of each asm, a call to an always-inline function of plain
 * scalar IR on generic pointers, which calls only abi.h's primitives and the device library. */
#include "emu/lower/front/ptx/translator.h"
#include "emu/lower/passes.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NO_ARGUMENT = -1 };

struct asm_operand {
    int argument; /* which of the call's arguments gives its first value */
    int tied_to;  /* the output whose register it shares; else its own number */
    bool is_constant;
    struct symbol *symbol;
};

struct asm_statement {
    struct ptx_site site;
    LIST(struct asm_operand) operands;
    unsigned output_count;
    bool clobbers_memory;
    struct ptx_program program;
};

static char *asm_string(const char *(*get)(LLVMValueRef, size_t *), LLVMValueRef call)
{
    size_t length = 0;
    const char *text = get(LLVMGetCalledValue(call), &length);
    return format_string("%.*s", (int)length, text);
}

static void read_constraints(struct asm_statement *statement)
{
    LLVMValueRef call = statement->site.call;
    char *rest = asm_string(LLVMGetInlineAsmConstraintString, call);
    int argument = 0;
    for (const char *constraint; (constraint = strsep(&rest, ",")) && *constraint;) {
        struct asm_operand each = {.argument = NO_ARGUMENT, .tied_to = (int)statement->operands.count};
        if (*constraint == '~') {
            statement->clobbers_memory |= strcmp(constraint, "~{memory}") == 0;
            continue;
        }
        if (strpbrk(constraint, "*!"))
            reject(&statement->site, "cushim lacks operands that are labels or lie in memory");
        if (*constraint == '=') {
            statement->output_count++;
        } else {
            each.argument = argument++;
            each.is_constant = strchr("ni", *constraint) && LLVMIsAConstantInt(operand(call, each.argument));
            if (isdigit((unsigned char)*constraint))
                each.tied_to = (int)strtol(constraint, NULL, 10);
        }
        APPEND(&statement->operands, each);
    }
}

static void print_operand(FILE *out, const struct asm_statement *statement, unsigned long number)
{
    const struct asm_operand *each = &statement->operands.items[number];
    if (!each->is_constant) {
        fprintf(out, "%%%d", each->tied_to);
        return;
    }
    LLVMValueRef value = operand(statement->site.call, each->argument);
    fprintf(out, "%lld", integer_bits(LLVMTypeOf(value)) == 1 ? !LLVMIsNull(value) : LLVMConstIntGetSExtValue(value));
}

/* LLVM spells operands $0 or ${0:modifier}, a unique number ${:uid}, and escapes four characters with a dollar. */
static char *expand_text(struct asm_statement *statement)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_text(&text, &size);
    for (char *at = asm_string(LLVMGetInlineAsmAsmString, statement->site.call); *at; at++) {
        if (*at != '$' || !at[1]) {
            fputc(*at, out);
        } else if (isdigit((unsigned char)at[1])) {
            print_operand(out, statement, strtoul(at + 1, &at, 10));
            at--;
        } else if (at[1] == '{') {
            if (at[2] == ':')
                fputc('0', out);
            else
                print_operand(out, statement, strtoul(at + 2, NULL, 10));
            at = strchr(at, '}');
        } else {
            at++;
            fputc(*at == '(' ? '{' : *at == ')' ? '}' : *at, out);
        }
    }
    close_text(out);
    return text;
}

static bool parse_asm(struct asm_statement *statement)
{
    if (setjmp(statement->site.escape))
        return false;
    read_constraints(statement);
    struct ptx_error error;
    if (!cushim_ptx_parse_asm(expand_text(statement), &statement->program, &error))
        reject(&statement->site, "%s", error.log);
    return true;
}

static LLVMTypeRef output_type(const struct asm_statement *statement, unsigned index)
{
    LLVMTypeRef result = LLVMTypeOf(statement->site.call);
    return statement->output_count == 1 ? result : LLVMStructGetTypeAtIndex(result, index);
}

static LLVMTypeRef bits_type(const struct translator *t, LLVMTypeRef type)
{
    return integer_of_width(t, LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(t->ir->module), type));
}

static void declare_operands(const struct translator *t, struct asm_statement *statement, LLVMValueRef function)
{
    for (size_t i = 0; i < statement->operands.count; i++) {
        struct asm_operand *each = &statement->operands.items[i];
        LLVMValueRef value = each->argument == NO_ARGUMENT ? LLVMConstNull(output_type(statement, i))
                                                           : LLVMGetParam(function, each->argument);
        LLVMOpcode cast = has_kind(LLVMTypeOf(value), LLVMPointerTypeKind) ? LLVMPtrToInt : LLVMBitCast;
        value = build_cast(t->ir, cast, value, bits_type(t, LLVMTypeOf(value)));
        if (each->tied_to == (int)i) {
            unsigned bits = integer_bits(LLVMTypeOf(value));
            each->symbol = allocate(1, sizeof *each->symbol);
            *each->symbol = (struct symbol){.name = format_string("%%%zu", i), .bits = bits, .element_bits = bits};
            each->symbol->storage = build_variable(t->ir, LLVMTypeOf(value));
            APPEND(&statement->program.outermost->symbols, each->symbol);
        }
        const struct symbol *symbol = statement->operands.items[each->tied_to].symbol;
        build_store(t->ir, build_resize(t->ir, value, integer_of_width(t, symbol->bits)), symbol->storage);
    }
}

static void return_outputs(const struct translator *t, const struct asm_statement *statement)
{
    value_list outputs = {0};
    for (unsigned i = 0; i < statement->output_count; i++) {
        LLVMTypeRef type = output_type(statement, i);
        LLVMValueRef bits = build_load(t->ir, bits_type(t, type), statement->operands.items[i].symbol->storage);
        APPEND(&outputs,
               build_cast(t->ir, has_kind(type, LLVMPointerTypeKind) ? LLVMIntToPtr : LLVMBitCast, bits, type));
    }
    if (outputs.count == 0)
        LLVMBuildRetVoid(t->ir->builder);
    else if (outputs.count == 1)
        LLVMBuildRet(t->ir->builder, outputs.items[0]);
    else
        LLVMBuildAggregateRet(t->ir->builder, outputs.items, outputs.count);
    CLEAR(&outputs);
}

/* Builds the function, and makes the call go to it. */
static void build_function(struct translator *t, struct asm_statement *statement)
{
    LLVMValueRef call = statement->site.call;
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMTypeRef *parameters = allocate(count + 1, sizeof(LLVMTypeRef));
    LLVMGetParamTypes(LLVMGetCalledFunctionType(call), parameters);
    LLVMValueRef function = begin_function(t->ir, "cushim.ptx", LLVMTypeOf(call), parameters, count);
    LLVMSetLinkage(function, LLVMPrivateLinkage);
    add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    add_attribute(function, LLVMAttributeFunctionIndex, "convergent", 0);
    declare_operands(t, statement, function);
    end_guard(t, new_block(t->ir, "start"));
    /* An empty statement that clobbers memory is there to stop the compiler. */
    if (statement->clobbers_memory && !statement->program.statements.count)
        LLVMBuildFence(t->ir->builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");
    for (size_t i = 0; i < statement->program.statements.count; i++)
        translate_statement(t, &statement->program.statements.items[i]);
    return_outputs(t, statement);
    recover_pointers(t->ir, function);

    /* A new call, since the old one's attributes say that it touches no memory. */
    value_list arguments = {0};
    for (unsigned i = 0; i < count; i++)
        APPEND(&arguments, operand(call, i));
    position_before(t->ir, call);
    replace_instruction(call, build_call(t->ir, name_of(function), LLVMTypeOf(call), arguments.items, count));
    CLEAR(&arguments);
    free(parameters);
}

static bool translate_asm(const struct ir *ir, struct persistent *persistent, struct asm_statement *statement,
                          const struct options *options)
{
    if (setjmp(statement->site.escape))
        return false;
    struct translator translator = {
        .ir = ir,
        .site = &statement->site,
        .persistent = persistent,
        .carry = persistent->carry.storage,
        .is_volatile = LLVMGetInlineAsmHasSideEffects(LLVMGetCalledValue(statement->site.call)),
        .fuses = options->ptxas_fuses,
        .others_flush = options->flush,
    };
    build_function(&translator, statement);
    return true;
}

static value_list find_asm_calls(LLVMModuleRef module)
{
    value_list calls = {0}, functions = defined_functions(module);
    FOR_EACH (function, functions)
        FOR_EACH_IN_FUNCTION (each, function)
            if ((LLVMIsACallInst(each) || LLVMIsACallBrInst(each)) && LLVMIsAInlineAsm(LLVMGetCalledValue(each)))
                APPEND(&calls, each);
    return calls;
}

void translate_ptx(struct unit *unit)
{
    value_list calls = find_asm_calls(unit->device.module);
    if (!calls.count)
        return;
    struct ir ir = ir_open(unit->device.module);
    struct persistent persistent = start_persistent(&ir);
    struct asm_statement *statements = allocate(calls.count, sizeof *statements);
    bool parsed = true, translated = true;
    for (size_t i = 0; i < calls.count; i++) {
        statements[i].site.call = calls.items[i];
        parsed &= parse_asm(&statements[i]);
        declare_persistent(&persistent, &ir, &statements[i].program, function_of(calls.items[i]));
    }
    for (size_t i = 0; parsed && i < calls.count; i++)
        translated &= translate_asm(&ir, &persistent, &statements[i], &unit->options);
    if (parsed && translated)
        localise_persistent(&persistent, &ir);
    free(statements);
}
