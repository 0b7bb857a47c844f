/* primitives.c: recognising and calling the functions of primitives.def. */
#include "emu/lower/ir/primitives.h"

#include <assert.h>
#include <string.h>

static const struct {
    const char *name;
    unsigned traits;
} primitives[] = {
    {"", 0},
#define PRIMITIVE(id, name, traits) {name, traits},
#include "emu/lower/ir/primitives.def"
#undef PRIMITIVE
};

enum primitive primitive_of(LLVMValueRef value)
{
    if (!is_call_to(value, "cushim"))
        return NOT_PRIMITIVE;
    const char *name = name_of(callee_of(value));
    for (size_t i = 1; i < COUNT_OF(primitives); i++)
        if (strcmp(name, primitives[i].name) == 0)
            return (enum primitive)i;
    return NOT_PRIMITIVE;
}

bool has_trait(LLVMValueRef value, unsigned traits)
{
    return primitives[primitive_of(value)].traits & traits;
}

enum cushim_operation collective_operation(LLVMValueRef call)
{
    static const enum cushim_operation operations[] = {
        [PRIMITIVE_WARP_SYNC] = CUSHIM_OPERATION_SYNC,     [PRIMITIVE_WARP_SHUFFLE] = CUSHIM_OPERATION_SHUFFLE,
        [PRIMITIVE_WARP_BALLOT] = CUSHIM_OPERATION_BALLOT, [PRIMITIVE_WARP_MATCH] = CUSHIM_OPERATION_MATCH,
        [PRIMITIVE_WARP_REDUCE] = CUSHIM_OPERATION_REDUCE, [PRIMITIVE_WARP_BARRIER] = CUSHIM_OPERATION_BARRIER,
        [PRIMITIVE_WARP_ARRIVE] = CUSHIM_OPERATION_ARRIVE,
    };
    assert(has_trait(call, IS_COLLECTIVE));
    return operations[primitive_of(call)];
}

unsigned constant_argument(LLVMValueRef call, unsigned index)
{
    return (unsigned)LLVMConstIntGetZExtValue(operand(call, index));
}

static void describe(enum primitive primitive, LLVMValueRef function)
{
    const LLVMAttributeIndex index = LLVMAttributeFunctionIndex;
    if (primitives[primitive].traits & IS_PURE) {
        remove_attribute(function, index, "convergent");
        add_attribute(function, index, "memory", 0);
        add_attribute(function, index, "willreturn", 0);
        add_attribute(function, index, "speculatable", 0);
    }
    if (primitives[primitive].traits & WAITS) {
        add_attribute(function, index, "convergent", 0);
        /* Calls in two arms of a branch must stay two: they differ in their lines, and in who is active. */
        add_attribute(function, index, "nomerge", 0);
    }
}

LLVMValueRef build_primitive(const struct ir *ir, enum primitive primitive, LLVMTypeRef result, LLVMValueRef *arguments,
                             size_t count)
{
    LLVMValueRef call = build_call(ir, primitives[primitive].name, result, arguments, count);
    describe(primitive, callee_of(call));
    return call;
}

/* One more than the largest value. */
static uint32_t register_limit(enum cushim_register which)
{
    switch (which) {
    case CUSHIM_LANE:
        return CUSHIM_WARP_SIZE;
    case CUSHIM_THREAD_X:
    case CUSHIM_THREAD_Y:
    case CUSHIM_THREAD_Z:
    case CUSHIM_THREAD_RANK:
        return CUSHIM_MAX_BLOCK_THREADS;
    case CUSHIM_BLOCK_SIZE_X:
    case CUSHIM_BLOCK_SIZE_Y:
    case CUSHIM_BLOCK_SIZE_Z:
        return CUSHIM_MAX_BLOCK_THREADS + 1;
    case CUSHIM_BLOCK_X:
    case CUSHIM_GRID_SIZE_X:
        return UINT32_C(1) << 31;
    case CUSHIM_DYNAMIC_SHARED_BYTES:
        return CUSHIM_SHARED_OWN_BYTES;
    default:
        return UINT32_C(1) << 16;
    }
}

LLVMValueRef build_read_register(const struct ir *ir, enum cushim_register which)
{
    LLVMValueRef call = build_primitive(ir, PRIMITIVE_READ_REGISTER, ir->i32, VALUES(constant(ir->i32, which)));
    bool is_size = which >= CUSHIM_BLOCK_SIZE_X && which <= CUSHIM_GRID_SIZE_Z;
    set_metadata(call, "range", VALUES(constant(ir->i32, is_size), constant(ir->i32, register_limit(which))));
    return call;
}

void describe_primitives(const struct ir *ir)
{
    for (size_t i = 1; i < COUNT_OF(primitives); i++) {
        LLVMValueRef function = LLVMGetNamedFunction(ir->module, primitives[i].name);
        if (function)
            describe((enum primitive)i, function);
    }
}
