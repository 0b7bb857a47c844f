/* calls.c: calls, returns and the stack.
 *
 *     .func (.param .f32 r) f(.param .b64 a, .param .b8 s[12])      is      i32 f(i64 a, ptr s)
 *     .func (.param .b8 r[12]) g(.reg .pred p)                      is      void g(ptr r, i1 p)
 *
 * A scalar travels as an integer, so that no two spellings of one prototype differ. An array stays in the caller's
 * .param variable, which serves only that call. */
#include "emu/lower/front/ptx/module.h"

enum { WIDEST_SCALAR_BYTES = 16, STACK_ALIGNMENT = 16 };

/* Null for what is passed by its address. */
static LLVMTypeRef scalar_type(const struct ir *ir, const struct symbol *formal)
{
    if (formal->is_array || (!formal->bits && formal->size > WIDEST_SCALAR_BYTES))
        return NULL;
    return LLVMIntTypeInContext(ir->context, formal->bits ? formal->bits : 8 * formal->size);
}

/* Null unless the function has one result, and that a scalar. */
static LLVMTypeRef returned_type(const struct ir *ir, const struct ptx_function *function)
{
    return function->results.count == 1 ? scalar_type(ir, function->results.items[0]) : NULL;
}

LLVMTypeRef type_of_function(const struct ir *ir, const struct ptx_function *function)
{
    SCOPED LIST(LLVMTypeRef) types = {0};
    LLVMTypeRef result = returned_type(ir, function);
    for (size_t i = 0; !result && i < function->results.count; i++)
        APPEND(&types, ir->pointer);
    FOR_EACH (formal, function->parameters)
        APPEND(&types, scalar_type(ir, formal) ? scalar_type(ir, formal) : ir->pointer);
    return LLVMFunctionType(result ? result : ir->void_type, types.items, types.count, false);
}

/* In the callee */

void receive_parameters(struct translator *t, LLVMValueRef body)
{
    const struct ir *ir = t->ir;
    const struct ptx_function *function = t->function->function;
    LLVMValueRef argument = LLVMGetFirstParam(body);
    if (t->function->kind == SYMBOL_KERNEL) {
        FOR_EACH (formal, function->parameters)
            formal->storage = build_offset(ir, argument, (int64_t)formal->offset);
        return;
    }
    for (size_t i = 0; !returned_type(ir, function) && i < function->results.count; i++) {
        function->results.items[i]->storage = argument;
        argument = LLVMGetNextParam(argument);
    }
    FOR_EACH (formal, function->parameters) {
        if (scalar_type(ir, formal))
            build_store(ir, argument, storage_of(t, formal));
        else
            formal->storage = argument;
        argument = LLVMGetNextParam(argument);
    }
}

void return_results(struct translator *t)
{
    const struct ptx_function *function = t->function->function;
    LLVMTypeRef type = returned_type(t->ir, function);
    if (type)
        LLVMBuildRet(t->ir->builder, build_load(t->ir, type, storage_of(t, function->results.items[0])));
    else
        LLVMBuildRetVoid(t->ir->builder);
}

void translate_ret(struct translator *t)
{
    if (!t->function)
        reject_instruction(t);
    take_modifier(t, "uni");
    jump_to(t, t->epilogue);
}

/* In the caller */

static symbol_list formals_like(const struct term *actuals)
{
    symbol_list formals = {0};
    FOR_EACH (actual, actuals->elements) {
        struct symbol *formal = actual->symbol;
        if (!formal || formal->input) {
            const struct ptx_type *type = actual->kind == TERM_SINGLE ? &ptx_f32 : &ptx_b64;
            formal = allocate(1, sizeof *formal);
            *formal = (struct symbol){.type = type, .bits = type->bits};
        }
        APPEND(&formals, formal);
    }
    return formals;
}

/* A table of callees may be another unit's, so then the call's own operands tell. */
static struct ptx_function prototype_of(const struct translator *t, const struct symbol *symbol,
                                        const struct term *results, const struct term *actuals)
{
    if (symbol && symbol->targets.count)
        symbol = symbol->targets.items[0]->symbol;
    if (symbol && symbol->function)
        return *symbol->function;
    if (!symbol || symbol->kind != SYMBOL_VARIABLE)
        reject(t->site, "the call has no prototype");
    return (struct ptx_function){.results = formals_like(results), .parameters = formals_like(actuals)};
}

static bool is_in_memory(const struct term *actual)
{
    return actual->kind == TERM_NAME && actual->symbol && actual->symbol->kind == SYMBOL_VARIABLE &&
           actual->symbol->space == SPACE_PARAMETER;
}

static const struct ptx_type *type_of_register(const struct translator *t, const struct symbol *formal)
{
    if (formal->is_array || formal->vector_length > 1)
        reject(t->site, "the call needs a .param variable for %s", formal->name);
    return formal->type;
}

static LLVMValueRef read_argument(struct translator *t, const struct symbol *formal, const struct term *actual)
{
    if (!is_in_memory(actual))
        return read_term(t, actual, type_of_register(t, formal));
    LLVMTypeRef type = scalar_type(t->ir, formal);
    return type ? build_load(t->ir, type, storage_of(t, actual->symbol)) : storage_of(t, actual->symbol);
}

static LLVMValueRef place_for_result(struct translator *t, const struct symbol *formal, const struct term *actual)
{
    if (is_in_memory(actual))
        return storage_of(t, actual->symbol);
    return build_variable(t->ir, integer_of_width(t, type_of_register(t, formal)->bits));
}

/* An unsized array at the end holds what follows the ellipsis, and may be left out. */
static void check_counts(const struct translator *t, const struct ptx_function *function, size_t results,
                         size_t arguments)
{
    size_t formals = function->parameters.count;
    bool is_variadic =
        formals && !function->parameters.items[formals - 1]->size && function->parameters.items[formals - 1]->is_array;
    if (results != function->results.count || (arguments != formals && arguments + is_variadic != formals))
        reject(t->site, "the call's results and arguments do not match its function's");
}

static LLVMValueRef read_callee(struct translator *t, const struct term *callee)
{
    if (callee->symbol && callee->symbol->kind == SYMBOL_FUNCTION)
        return callee->symbol->storage;
    return build_cast(t->ir, LLVMIntToPtr, read_term(t, callee, &ptx_u64), t->ir->pointer);
}

void translate_call(struct translator *t)
{
    enum { RESULTS, CALLEE, ARGUMENTS, PROTOTYPE };
    const struct ir *ir = t->ir;
    if (!t->function)
        reject_instruction(t);
    take_modifier(t, "uni");
    const struct term *results = take_operand(t, RESULTS), *actuals = take_operand(t, ARGUMENTS);
    const struct symbol *described = take_operand(t, has_operand(t, PROTOTYPE) ? PROTOTYPE : CALLEE)->symbol;
    const struct ptx_function prototype = prototype_of(t, described, results, actuals), *function = &prototype;
    check_counts(t, function, results->elements.count, actuals->elements.count);

    value_list places = {0}, arguments = {0};
    FOR_EACH (result, results->elements) {
        APPEND(&places, place_for_result(t, function->results.items[result_index], result));
        if (!returned_type(ir, function))
            APPEND(&arguments, places.items[result_index]);
    }
    FOR_EACH (formal, function->parameters)
        APPEND(&arguments, formal_index < actuals->elements.count
                               ? read_argument(t, formal, actuals->elements.items[formal_index])
                               : LLVMConstNull(ir->pointer));
    LLVMValueRef call = LLVMBuildCall2(ir->builder, type_of_function(ir, function),
                                       read_callee(t, take_operand(t, CALLEE)), arguments.items, arguments.count, "");
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                             LLVMCreateEnumAttribute(ir->context, attribute_kind("convergent"), 0));
    FOR_EACH (place, places) {
        const struct ptx_type *type = function->results.items[place_index]->type;
        if (returned_type(ir, function))
            build_store(ir, call, place);
        if (!is_in_memory(results->elements.items[place_index]))
            write_term(t, results->elements.items[place_index], type,
                       build_load(ir, integer_of_width(t, type->bits), place));
    }
    CLEAR(&places);
    CLEAR(&arguments);
}

/* The stack */

void translate_alloca(struct translator *t)
{
    const struct ir *ir = t->ir;
    const struct ptx_type *type = take_type(t);
    uint64_t alignment = has_operand(t, 2) ? take_operand(t, 2)->number : 1;
    if (!t->function || !alignment || alignment & (alignment - 1) || alignment > UINT32_MAX)
        reject_instruction(t);
    LLVMValueRef array = LLVMBuildArrayAlloca(ir->builder, ir->i8, read_source(t, 1, type), "");
    LLVMSetAlignment(array, alignment > STACK_ALIGNMENT ? alignment : STACK_ALIGNMENT);
    write_result(t, &ptx_u64, address_in_space(t, array, SPACE_LOCAL));
}

void translate_stacksave(struct translator *t)
{
    take_type(t);
    LLVMValueRef top = build_overloaded(t->ir, "llvm.stacksave", TYPES(t->ir->pointer), NULL, 0);
    write_result(t, &ptx_u64, address_in_space(t, top, SPACE_LOCAL));
}

void translate_stackrestore(struct translator *t)
{
    LLVMValueRef top = build_resize(t->ir, read_source(t, 0, take_type(t)), t->ir->i64);
    build_intrinsic(t->ir, "llvm.stackrestore", VALUES(pointer_in_space(t, top, SPACE_LOCAL)));
}
