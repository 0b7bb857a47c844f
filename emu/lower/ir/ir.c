/* ir.c: thin builders and queries that hide the length of LLVM-C calls. */
#include "emu/lower/ir/ir.h"

#include <assert.h>
#include <llvm-c/DebugInfo.h>
#include <math.h>
#include <string.h>

struct ir ir_open(LLVMModuleRef module)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    return (struct ir){
        .context = context,
        .module = module,
        .builder = LLVMCreateBuilderInContext(context),
        .void_type = LLVMVoidTypeInContext(context),
        .i1 = LLVMInt1TypeInContext(context),
        .i8 = LLVMInt8TypeInContext(context),
        .i16 = LLVMInt16TypeInContext(context),
        .i32 = LLVMInt32TypeInContext(context),
        .i64 = LLVMInt64TypeInContext(context),
        .f32 = LLVMFloatTypeInContext(context),
        .f64 = LLVMDoubleTypeInContext(context),
        .pointer = LLVMPointerTypeInContext(context, 0),
    };
}

const char *name_of(LLVMValueRef value)
{
    size_t length = 0;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

LLVMOpcode opcode_of(LLVMValueRef value)
{
    return LLVMGetInstructionOpcode(value);
}

bool has_any_opcode(LLVMValueRef value, const LLVMOpcode *opcodes)
{
    while (*opcodes && *opcodes != opcode_of(value))
        opcodes++;
    return *opcodes;
}

LLVMValueRef operand(LLVMValueRef value, unsigned index)
{
    return LLVMGetOperand(value, index);
}

LLVMValueRef function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMValueRef callee_of(LLVMValueRef value)
{
    bool is_call = opcode_of(value) == LLVMCall || opcode_of(value) == LLVMInvoke;
    return is_call ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

void set_callee(LLVMValueRef call, LLVMValueRef callee)
{
    LLVMSetOperand(call, LLVMGetNumOperands(call) - 1, callee);
}

bool is_callee(LLVMUseRef use)
{
    LLVMValueRef user = LLVMGetUser(use);
    return callee_of(user) && LLVMGetOperandUse(user, LLVMGetNumOperands(user) - 1) == use;
}

bool is_call_to(LLVMValueRef value, const char *name_prefix)
{
    LLVMValueRef callee = callee_of(value);
    return callee && starts_with(name_of(callee), name_prefix);
}

bool calls_any(LLVMValueRef value, const char *const *name_prefixes)
{
    while (*name_prefixes && !is_call_to(value, *name_prefixes))
        name_prefixes++;
    return *name_prefixes;
}

bool is_choice(LLVMValueRef value)
{
    return HAS_OPCODE(value, LLVMPHI, LLVMSelect);
}

double number_in(LLVMValueRef value)
{
    LLVMBool is_inexact = false;
    return LLVMIsAConstantFP(value) ? LLVMConstRealGetDouble(value, &is_inexact) : NAN;
}

uint64_t argument_alignment(LLVMValueRef call, unsigned index)
{
    unsigned kind = attribute_kind("align");
    LLVMAttributeRef aligned = LLVMGetCallSiteEnumAttribute(call, index + 1, kind);
    return aligned ? LLVMGetEnumAttributeValue(aligned) : 1;
}

LLVMValueRef address_of(LLVMValueRef instruction)
{
    switch (opcode_of(instruction)) {
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return operand(instruction, 0);
    case LLVMStore:
        return operand(instruction, 1);
    default:
        return NULL;
    }
}

LLVMTypeRef accessed_type(LLVMValueRef access)
{
    return LLVMTypeOf(opcode_of(access) == LLVMStore ? operand(access, 0) : access);
}

bool is_atomic(LLVMValueRef instruction)
{
    return address_of(instruction) &&
           (opcode_of(instruction) == LLVMAtomicCmpXchg || LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic);
}

bool is_volatile(LLVMValueRef instruction)
{
    return address_of(instruction) && LLVMGetVolatile(instruction);
}

static bool roots_pass(LLVMValueRef pointer, bool (*test)(LLVMValueRef root), struct map *seen)
{
    LLVMOpcode opcode = LLVMIsAConstantExpr(pointer) ? LLVMGetConstOpcode(pointer) : opcode_of(pointer);
    if (opcode == LLVMGetElementPtr || opcode == LLVMFreeze)
        return roots_pass(operand(pointer, 0), test, seen);
    if (opcode != LLVMPHI && opcode != LLVMSelect)
        return test(pointer);
    if (set_add(seen, pointer))
        for (int i = opcode == LLVMSelect; i < LLVMGetNumOperands(pointer); i++)
            if (!roots_pass(operand(pointer, i), test, seen))
                return false;
    return true;
}

bool all_roots_are(LLVMValueRef pointer, bool (*test)(LLVMValueRef root))
{
    SCOPED struct map seen = {0};
    return roots_pass(pointer, test, &seen);
}

bool has_kind(LLVMTypeRef type, LLVMTypeKind kind)
{
    return LLVMGetTypeKind(type) == kind;
}

bool is_aggregate(LLVMTypeRef type)
{
    return has_kind(type, LLVMStructTypeKind) || has_kind(type, LLVMArrayTypeKind);
}

unsigned integer_bits(LLVMTypeRef type)
{
    return has_kind(type, LLVMIntegerTypeKind) ? LLVMGetIntTypeWidth(type) : 0;
}

uint64_t size_of(const struct ir *ir, LLVMTypeRef type)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(ir->module), type);
}

value_list defined_functions(LLVMModuleRef module)
{
    value_list functions = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
        if (!LLVMIsDeclaration(function))
            APPEND(&functions, function);
    return functions;
}

value_list global_variables(LLVMModuleRef module)
{
    value_list globals = {0};
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; global = LLVMGetNextGlobal(global))
        APPEND(&globals, global);
    return globals;
}

value_list instructions_of(LLVMValueRef function)
{
    value_list instructions = {0};
    FOR_EACH_IN_FUNCTION (instruction, function)
        APPEND(&instructions, instruction);
    return instructions;
}

LLVMValueRef only_user(LLVMValueRef value)
{
    LLVMUseRef use = LLVMIsAInstruction(value) ? LLVMGetFirstUse(value) : NULL;
    return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

LLVMValueRef first_after_phis(LLVMBasicBlockRef block)
{
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    while (opcode_of(instruction) == LLVMPHI)
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

LLVMValueRef point_of_use(LLVMValueRef user, unsigned index)
{
    return opcode_of(user) == LLVMPHI ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, index)) : user;
}

value_list users_of(LLVMValueRef value)
{
    value_list users = {0};
    SCOPED struct map seen = {0};
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
        if (set_add(&seen, LLVMGetUser(use)))
            APPEND(&users, LLVMGetUser(use));
    return users;
}

LLVMValueRef constant(LLVMTypeRef type, uint64_t value)
{
    if (!has_kind(type, LLVMVectorTypeKind)) {
        unsigned bits = integer_bits(type);
        return LLVMConstInt(type, bits < 64 ? value & ((UINT64_C(1) << bits) - 1) : value, bits > 64);
    }
    SCOPED value_list elements = {0};
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++)
        APPEND(&elements, constant(LLVMGetElementType(type), value));
    return LLVMConstVector(elements.items, elements.count);
}

LLVMValueRef define_variable(const struct ir *ir, const char *name, LLVMValueRef value, LLVMLinkage linkage)
{
    LLVMValueRef global = LLVMAddGlobal(ir->module, LLVMTypeOf(value), name);
    LLVMSetInitializer(global, value);
    LLVMSetLinkage(global, linkage);
    return global;
}

LLVMValueRef define_constant(const struct ir *ir, const char *name, LLVMValueRef value, LLVMLinkage linkage)
{
    LLVMValueRef global = define_variable(ir, name, value, linkage);
    LLVMSetGlobalConstant(global, true);
    return global;
}

LLVMValueRef constant_string(const struct ir *ir, const char *text)
{
    LLVMValueRef bytes = LLVMConstStringInContext2(ir->context, text, strlen(text), false);
    LLVMValueRef global = define_constant(ir, STRING_NAME, bytes, LLVMPrivateLinkage);
    LLVMSetUnnamedAddress(global, LLVMGlobalUnnamedAddr);
    LLVMSetAlignment(global, 1);
    return global;
}

void take_line_of(const struct ir *ir, LLVMValueRef instruction)
{
    LLVMSetCurrentDebugLocation2(ir->builder, LLVMInstructionGetDebugLoc(instruction));
}

void position_before(const struct ir *ir, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(ir->builder, instruction);
    take_line_of(ir, instruction);
}

void position_after(const struct ir *ir, LLVMValueRef value)
{
    if (LLVMIsAArgument(value))
        position_at_entry(ir, LLVMGetParamParent(value));
    else if (opcode_of(value) == LLVMPHI)
        position_before(ir, first_after_phis(LLVMGetInstructionParent(value)));
    else
        position_before(ir, LLVMGetNextInstruction(value));
}

void position_at_end(const struct ir *ir, LLVMBasicBlockRef block)
{
    LLVMPositionBuilderAtEnd(ir->builder, block);
    /* Only in a function that has a scope can a location be out of place. Widened code keeps its line across blocks. */
    if (LLVMGetSubprogram(LLVMGetBasicBlockParent(block)))
        LLVMSetCurrentDebugLocation2(ir->builder, NULL);
}

void position_at_entry(const struct ir *ir, LLVMValueRef function)
{
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
    LLVMPositionBuilder(ir->builder, entry, LLVMGetFirstInstruction(entry));
    LLVMSetCurrentDebugLocation2(ir->builder, NULL);
}

LLVMBasicBlockRef new_block(const struct ir *ir, const char *name)
{
    return LLVMAppendBasicBlockInContext(ir->context, LLVMGetBasicBlockParent(LLVMGetInsertBlock(ir->builder)), name);
}

LLVMValueRef begin_function(const struct ir *ir, const char *name, LLVMTypeRef result, LLVMTypeRef *parameters,
                            size_t count)
{
    LLVMValueRef function = LLVMAddFunction(ir->module, name, LLVMFunctionType(result, parameters, count, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
    position_at_end(ir, LLVMAppendBasicBlockInContext(ir->context, function, "entry"));
    LLVMSetCurrentDebugLocation2(ir->builder, NULL);
    return function;
}

LLVMValueRef build_binary(const struct ir *ir, LLVMOpcode opcode, LLVMValueRef left, LLVMValueRef right)
{
    return LLVMBuildBinOp(ir->builder, opcode, left, right, "");
}

LLVMValueRef build_with_constant(const struct ir *ir, LLVMOpcode opcode, LLVMValueRef left, uint64_t right)
{
    return build_binary(ir, opcode, left, constant(LLVMTypeOf(left), right));
}

LLVMValueRef build_compare(const struct ir *ir, LLVMIntPredicate predicate, LLVMValueRef left, LLVMValueRef right)
{
    return LLVMBuildICmp(ir->builder, predicate, left, right, "");
}

LLVMValueRef build_is_nonzero(const struct ir *ir, LLVMValueRef value)
{
    return LLVMBuildIsNotNull(ir->builder, value, "");
}

LLVMValueRef build_select(const struct ir *ir, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no)
{
    return LLVMBuildSelect(ir->builder, condition, yes, no, "");
}

LLVMValueRef build_cast(const struct ir *ir, LLVMOpcode opcode, LLVMValueRef value, LLVMTypeRef type)
{
    return LLVMBuildCast(ir->builder, opcode, value, type, "");
}

LLVMValueRef build_resize(const struct ir *ir, LLVMValueRef value, LLVMTypeRef type)
{
    return LLVMBuildIntCast2(ir->builder, value, type, false, "");
}

LLVMValueRef build_load(const struct ir *ir, LLVMTypeRef type, LLVMValueRef address)
{
    return LLVMBuildLoad2(ir->builder, type, address, "");
}

LLVMValueRef build_store(const struct ir *ir, LLVMValueRef value, LLVMValueRef address)
{
    return LLVMBuildStore(ir->builder, value, address);
}

LLVMValueRef build_offset(const struct ir *ir, LLVMValueRef address, int64_t bytes)
{
    return bytes ? build_element(ir, ir->i8, address, constant(ir->i64, (uint64_t)bytes)) : address;
}

LLVMValueRef build_element(const struct ir *ir, LLVMTypeRef type, LLVMValueRef array, LLVMValueRef index)
{
    return LLVMBuildGEP2(ir->builder, type, array, &index, 1, "");
}

LLVMValueRef build_scaled(const struct ir *ir, LLVMValueRef address, LLVMValueRef index, uint64_t bytes)
{
    return build_element(ir, LLVMArrayType2(ir->i8, bytes), address, index);
}

LLVMValueRef build_variable(const struct ir *ir, LLVMTypeRef type)
{
    struct ir at_entry = *ir;
    at_entry.builder = LLVMCreateBuilderInContext(ir->context);
    position_at_entry(&at_entry, LLVMGetBasicBlockParent(LLVMGetInsertBlock(ir->builder)));
    LLVMValueRef variable = LLVMBuildAlloca(at_entry.builder, type, "");
    LLVMDisposeBuilder(at_entry.builder);
    return variable;
}

LLVMValueRef build_buffer(const struct ir *ir, uint64_t bytes, unsigned alignment)
{
    LLVMValueRef buffer = build_variable(ir, LLVMArrayType2(ir->i8, bytes));
    LLVMSetAlignment(buffer, alignment);
    return buffer;
}

LLVMValueRef build_copy(const struct ir *ir, LLVMValueRef instruction)
{
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    LLVMInsertIntoBuilder(ir->builder, copy);
    return copy;
}

LLVMValueRef build_call(const struct ir *ir, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                        size_t count)
{
    SCOPED LIST(LLVMTypeRef) parameters = {0};
    for (size_t i = 0; i < count; i++)
        APPEND(&parameters, LLVMTypeOf(arguments[i]));
    LLVMTypeRef type = LLVMFunctionType(result, parameters.items, count, false);

    LLVMValueRef function = LLVMGetNamedFunction(ir->module, name);
    if (!function) {
        function = LLVMAddFunction(ir->module, name, type);
        add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
    }
    return LLVMBuildCall2(ir->builder, type, function, arguments, count, "");
}

LLVMValueRef build_intrinsic(const struct ir *ir, const char *name, LLVMValueRef *arguments, size_t count)
{
    return build_overloaded(ir, name, TYPES(LLVMTypeOf(arguments[0])), arguments, count);
}

/* Before LLVM 22 a masked access took its alignment as the argument after its address. Since then it is an attribute.
 */
static LLVMValueRef call_with_alignment_attribute(const struct ir *ir, LLVMValueRef function, LLVMValueRef *arguments)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    bool is_store = LLVMGetReturnType(type) == ir->void_type;
    unsigned address = is_store ? 1 : 0;
    LLVMValueRef call =
        LLVMBuildCall2(ir->builder, type, function, VALUES(arguments[0], arguments[2 - address], arguments[3]), "");
    unsigned kind = attribute_kind("align");
    uint64_t alignment = LLVMConstIntGetZExtValue(arguments[address + 1]);
    LLVMAddCallSiteAttribute(call, address + 1, LLVMCreateEnumAttribute(ir->context, kind, alignment));
    return call;
}

LLVMValueRef build_overloaded(const struct ir *ir, const char *name, LLVMTypeRef *overloads, size_t overload_count,
                              LLVMValueRef *arguments, size_t count)
{
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    assert(id);
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(ir->module, id, overloads, overload_count);
    if (starts_with(name, "llvm.masked.") && count == LLVMCountParams(function) + 1)
        return call_with_alignment_attribute(ir, function, arguments);
    return LLVMBuildCall2(ir->builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
}
