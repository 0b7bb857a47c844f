/* debugger.c: for -G, let a debugger see the variables that have no fixed address: threadIdx and its kin, and
 * __shared__ variables. Each of the user's functions gets them as locals, which any debugger can print and test.
 *
 * Needs: shared variables still in the GPU's address space, with clang's descriptions. */
#include "emu/lower/front/clang/indices.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/passes.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* DWARF's numbers. */
enum { DEREFERENCE = 6, FLOAT_ENCODING = 4, SIGNED_ENCODING = 5, UNSIGNED_ENCODING = 7 };
/* The operands of a variable's description. */
enum { NAME_OPERAND = 1, TYPE_OPERAND = 3 };

struct describer {
    const struct ir *ir;
    LLVMDIBuilderRef builder;
    LLVMMetadataRef triple; /* the type of threadIdx */
    LLVMMetadataRef scope;  /* the function at hand */
};

static LLVMMetadataRef basic_type(const struct describer *describer, const char *name, uint64_t bits, unsigned encoding)
{
    return LLVMDIBuilderCreateBasicType(describer->builder, TEXT(name), bits, encoding, LLVMDIFlagZero);
}

static LLVMMetadataRef triple_type(const struct describer *describer)
{
    const uint64_t bits = 32;
    LLVMMetadataRef word = basic_type(describer, "unsigned int", bits, UNSIGNED_ENCODING), members[3];
    for (size_t axis = 0; axis < COUNT_OF(members); axis++)
        members[axis] = LLVMDIBuilderCreateMemberType(describer->builder, NULL, &"xyz"[axis], 1, NULL, 0, bits, 0,
                                                      axis * bits, LLVMDIFlagZero, word);
    return LLVMDIBuilderCreateStructType(describer->builder, NULL, TEXT(""), NULL, 0, COUNT_OF(members) * bits, 0,
                                         LLVMDIFlagZero, NULL, members, COUNT_OF(members), 0, NULL, TEXT(""));
}

/* clang does not describe an extern array, so it is shown as a pointer to what its elements look like, or to void. */
static LLVMMetadataRef pointer_to_elements(const struct describer *describer, LLVMTypeRef array)
{
    const struct ir *ir = describer->ir;
    const struct {
        LLVMTypeRef type;
        const char *name;
        unsigned encoding;
    } scalars[] = {
        {ir->f32, "float", FLOAT_ENCODING},  {ir->f64, "double", FLOAT_ENCODING}, {ir->i8, "char", SIGNED_ENCODING},
        {ir->i16, "short", SIGNED_ENCODING}, {ir->i32, "int", SIGNED_ENCODING},   {ir->i64, "long", SIGNED_ENCODING},
    };
    LLVMMetadataRef element = NULL;
    for (size_t i = 0; i < COUNT_OF(scalars) && has_kind(array, LLVMArrayTypeKind); i++)
        if (scalars[i].type == LLVMGetElementType(array))
            element = basic_type(describer, scalars[i].name, size_of(ir, scalars[i].type) * 8, scalars[i].encoding);
    return LLVMDIBuilderCreatePointerType(describer->builder, element, size_of(ir, ir->pointer) * 8, 0, 0, TEXT(""));
}

/* With `is_indirect`, the storage holds the variable's address. */
static void declare_local(const struct describer *describer, LLVMValueRef storage, const char *name,
                          LLVMMetadataRef type, bool is_indirect)
{
    LLVMMetadataRef scope = describer->scope;
    unsigned line = LLVMDISubprogramGetLine(scope);
    LLVMMetadataRef variable = LLVMDIBuilderCreateAutoVariable(
        describer->builder, scope, TEXT(name), LLVMDIScopeGetFile(scope), line, type, false, LLVMDIFlagZero, 0);
    LLVMMetadataRef path = LLVMDIBuilderCreateExpression(describer->builder, &(uint64_t){DEREFERENCE}, is_indirect);
    LLVMDIBuilderInsertDeclareRecordBefore(
        describer->builder, storage, variable, path,
        LLVMDIBuilderCreateDebugLocation(describer->ir->context, line, 0, scope, NULL),
        LLVMGetNextInstruction(storage));
}

static LLVMValueRef description_of(const struct ir *ir, LLVMValueRef global)
{
    size_t count = 0;
    LLVMValueRef description = NULL;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    for (unsigned i = 0; i < count; i++) {
        LLVMMetadataRef node = LLVMValueMetadataEntriesGetMetadata(entries, i);
        if (LLVMGetMetadataKind(node) == LLVMDIGlobalVariableExpressionMetadataKind)
            description = LLVMMetadataAsValue(ir->context, LLVMDIGlobalVariableExpressionGetVariable(node));
    }
    LLVMDisposeValueMetadataEntries(entries);
    return description;
}

static bool is_in_shared_space(LLVMValueRef global)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SHARED_SPACE;
}

static void show_shared(const struct describer *describer, LLVMValueRef global)
{
    const struct ir *ir = describer->ir;
    LLVMValueRef address = build_variable(ir, ir->pointer), description = description_of(ir, global);
    build_store(ir, LLVMConstAddrSpaceCast(global, ir->pointer), address);
    if (description)
        declare_local(describer, address, metadata_text(operand(description, NAME_OPERAND)),
                      LLVMValueAsMetadata(operand(description, TYPE_OPERAND)), true);
    else
        declare_local(describer, address, unqualified_name(name_of(global)),
                      pointer_to_elements(describer, LLVMGlobalGetValueType(global)), false);
}

/* The new code has no line, so it runs before any breakpoint in the function is tested. */
static void describe_function(struct describer *describer, LLVMValueRef function)
{
    const struct ir *ir = describer->ir;
    SCOPED value_list instructions = instructions_of(function), globals = {0};
    find_globals_in(&instructions, &globals);
    describer->scope = LLVMGetSubprogram(function);
    position_at_entry(ir, function);
    for (size_t i = 0; i < COUNT_OF(index_variables); i++)
        declare_local(describer, build_index_copy(ir, &index_variables[i]), index_variables[i].name, describer->triple,
                      false);
    FOR_EACH (global, globals)
        if (is_in_shared_space(global))
            show_shared(describer, global);
}

/* clang's own description is about to lose its address, and would hide ours. It holds the name more than once. */
static void make_nameless(LLVMValueRef description)
{
    LLVMValueRef name = operand(description, NAME_OPERAND);
    for (int i = 0; i < LLVMGetNumOperands(description); i++)
        if (operand(description, i) == name)
            LLVMReplaceMDNodeOperandWith(description, i, NULL);
}

void describe_for_debugger(struct unit *unit)
{
    const struct ir *ir = &unit->device;
    struct describer describer = {.ir = ir, .builder = LLVMCreateDIBuilder(ir->module)};
    describer.triple = triple_type(&describer);
    value_list functions = defined_functions(ir->module), globals = global_variables(ir->module);
    FOR_EACH (function, functions)
        if (frame_of(function).is_users)
            describe_function(&describer, function);
    FOR_EACH (global, globals)
        if (is_in_shared_space(global) && description_of(ir, global))
            make_nameless(description_of(ir, global));
    LLVMDisposeDIBuilder(describer.builder);
}
