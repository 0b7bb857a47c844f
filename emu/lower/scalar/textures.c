/* textures.c: between the sampler's functions and forms that LLVM and the simd engine can see through.
 *
 *     cushim_texture_read(&texel, object, ...);     is     texel = cushim.texture(object, ...);
 *
 * while the code is optimised and widened, so that the texel stays in registers and a read that repeats is dropped.
 *
 * Needs: the checker's events in place, since it knows an object's record by the call that gives it. */
#include "emu/abi/textures.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/passes.h"

#define READ_FUNCTION "cushim_texture_read"

/* The object, the operation and the shape come first. */
enum { ARGUMENTS = 3 + CUSHIM_TEXTURE_OPERANDS };

static LLVMValueRef build_read(const struct ir *ir, LLVMValueRef call)
{
    enum { READS_ANY_MEMORY = 1 | 1 << 2 | 1 << 4 }; /* LLVM's encoding of memory(read) */
    LLVMValueRef arguments[ARGUMENTS];
    for (unsigned i = 0; i < ARGUMENTS; i++)
        arguments[i] = operand(call, 1 + i);
    LLVMTypeRef type = LLVMStructTypeInContext(ir->context, TYPES(ir->i32, ir->i32, ir->i32, ir->i32), false);
    LLVMValueRef texel = build_primitive(ir, PRIMITIVE_TEXTURE, type, arguments, ARGUMENTS);
    add_attribute(callee_of(texel), LLVMAttributeFunctionIndex, "memory", READS_ANY_MEMORY);
    add_attribute(callee_of(texel), LLVMAttributeFunctionIndex, "willreturn", 0);
    add_attribute(callee_of(texel), LLVMAttributeFunctionIndex, "nounwind", 0);
    /* Or two reads in the arms of a branch could become one, with another operation in each lane. */
    add_attribute(callee_of(texel), LLVMAttributeFunctionIndex, "nomerge", 0);
    return texel;
}

static value_list calls_of(const struct ir *ir, const char *name)
{
    LLVMValueRef function = LLVMGetNamedFunction(ir->module, name);
    return function ? users_of(function) : (value_list){0};
}

void open_texture_calls(struct unit *unit)
{
    const struct ir *ir = &unit->device;
    FOR_EACH_OF (call, calls_of(ir, "cushim_texture_record")) {
        position_before(ir, call);
        replace_instruction(call, build_cast(ir, LLVMIntToPtr, operand(call, 0), ir->pointer));
    }
    FOR_EACH_OF (call, calls_of(ir, READ_FUNCTION)) {
        position_before(ir, call);
        LLVMValueRef texel = build_read(ir, call);
        for (unsigned i = 0; i < CUSHIM_TEXEL_CHANNELS; i++)
            build_store(ir, LLVMBuildExtractValue(ir->builder, texel, i, ""),
                        build_element(ir, ir->i32, operand(call, 0), constant(ir->i64, i)));
        LLVMInstructionEraseFromParent(call);
    }
}

/* What the simd engine has not widened is one thread's. */
void close_texture_calls(struct unit *unit)
{
    const struct ir *ir = &unit->device;
    FOR_EACH_OF (call, calls_of(ir, "cushim.texture")) {
        position_before(ir, call);
        LLVMValueRef arguments[1 + ARGUMENTS] = {build_variable(ir, LLVMTypeOf(call))};
        for (unsigned i = 0; i < ARGUMENTS; i++)
            arguments[1 + i] = operand(call, i);
        build_call(ir, READ_FUNCTION, ir->void_type, arguments, COUNT_OF(arguments));
        replace_instruction(call, build_load(ir, LLVMTypeOf(call), arguments[0]));
    }
}
