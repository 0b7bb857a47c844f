/* origins.c: the object that a pointer came from, followed through offsets, phis and selects.
 *
 * Where the code shows the object, its size is known too. Any other root is looked up when the access runs. */
#include "emu/lower/instrument/instrument.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/scalar/shared.h"

static LLVMTypeRef object_type(LLVMValueRef root)
{
    if (LLVMIsAAllocaInst(root))
        return LLVMIsAConstantInt(operand(root, 0)) ? LLVMGetAllocatedType(root) : NULL;
    return LLVMIsAGlobalVariable(root) ? LLVMGlobalGetValueType(root) : NULL;
}

static uint64_t extent_of(const struct ir *ir, LLVMValueRef root)
{
    uint64_t bytes = object_type(root) ? size_of(ir, object_type(root)) : CUSHIM_EXTENT_UNKNOWN;
    if (primitive_of(root) == PRIMITIVE_DYNAMIC_SHARED || (is_shared_variable(root) && !bytes))
        return CUSHIM_EXTENT_DYNAMIC_SHARED;
    return LLVMIsAAllocaInst(root) ? bytes * LLVMConstIntGetZExtValue(operand(root, 0)) : bytes;
}

const char *describe_root(LLVMValueRef root)
{
    if (LLVMIsAAllocaInst(root))
        return "a local array";
    if (!LLVMIsAGlobalVariable(root) || LLVMGetUnnamedAddress(root) == LLVMGlobalUnnamedAddr)
        return NULL;
    const char *name = is_shared_variable(root) ? shared_variable_name(root) : name_of(root);
    if (!name)
        return "dynamic shared memory";
    return format_string("%s'%s'", is_shared_variable(root) ? "__shared__ " : "", unqualified_name(name));
}

static struct origin *remember(struct instrumenter *in, LLVMValueRef pointer, struct origin origin)
{
    struct origin *kept = allocate(1, sizeof *kept);
    *kept = origin;
    map_put(&in->origins, pointer, kept);
    return kept;
}

static struct origin through_phi(struct instrumenter *in, LLVMValueRef phi)
{
    const struct ir *ir = in->ir;
    position_before(ir, phi);
    struct origin origin = {LLVMBuildPhi(ir->builder, ir->pointer, ""), LLVMBuildPhi(ir->builder, ir->i64, "")};
    remember(in, phi, origin);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        struct origin incoming = origin_of(in, LLVMGetIncomingValue(phi, i));
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        LLVMAddIncoming(origin.root, &incoming.root, &from, 1);
        LLVMAddIncoming(origin.extent, &incoming.extent, &from, 1);
    }
    return origin;
}

static struct origin through_select(struct instrumenter *in, LLVMValueRef select)
{
    const struct ir *ir = in->ir;
    struct origin yes = origin_of(in, operand(select, 1)), no = origin_of(in, operand(select, 2));
    position_before(ir, select);
    return *remember(in, select,
                     (struct origin){build_select(ir, operand(select, 0), yes.root, no.root),
                                     build_select(ir, operand(select, 0), yes.extent, no.extent)});
}

struct origin origin_of(struct instrumenter *in, LLVMValueRef pointer)
{
    const struct origin *known = map_get(&in->origins, pointer);
    if (known)
        return *known;
    LLVMOpcode opcode = LLVMIsAConstantExpr(pointer) ? LLVMGetConstOpcode(pointer) : opcode_of(pointer);
    if (opcode == LLVMGetElementPtr)
        return origin_of(in, operand(pointer, 0));
    if (opcode == LLVMPHI)
        return through_phi(in, pointer);
    if (opcode == LLVMSelect)
        return through_select(in, pointer);
    return (struct origin){pointer, constant(in->ir->i64, extent_of(in->ir, pointer))};
}
