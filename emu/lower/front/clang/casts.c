/* casts.c: give an access through a cast pointer the alignment of its new type, as nvcc does.
 *
 * For `*(float4 *)&tile[i]` clang claims only what it knows of `tile`, 4, where a GPU demands 16. The type survives in
 * the tags for type-based alias analysis, which are read here and then dropped: CUDA code puns types freely, and gets
 * away with it under nvcc.
 *
 * Needs: the IR as clang made it, with -new-struct-path-tbaa. */
#include "emu/lower/ir/offsets.h"
#include "emu/lower/passes.h"
#include "emu/lower/scalar/alignment.h"

#include <string.h>

/* The operands of an access tag, and of a type's node. */
enum { TAG_BASE, TAG_ACCESS, TAG_OFFSET };
enum { TYPE_NAME = 2, SCALAR_OPERANDS };

static const struct {
    const char *name;
    uint64_t alignment;
} vectors[] = {
#define CUSHIM_VECTOR1(name, element, alignment) {#name, alignment},
#define CUSHIM_VECTOR2 CUSHIM_VECTOR1
#define CUSHIM_VECTOR3 CUSHIM_VECTOR1
#define CUSHIM_VECTOR4 CUSHIM_VECTOR1
#include "emu/include/cushim/vectors.def"
    {"__half2", 4},
    {"__nv_bfloat162", 4},
};

/* 0 for any type but a built-in vector, whose name is mangled as in _ZTS6float4. */
static uint64_t vector_alignment(LLVMValueRef type)
{
    const char *name = metadata_text(operand(type, TYPE_NAME));
    name += strspn(name, "_ZTS");
    name += strspn(name, "0123456789");
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        if (strcmp(name, vectors[i].name) == 0)
            return vectors[i].alignment;
    return 0;
}

/* Whether clang took an address's alignment from a declaration that is not packed. */
static bool is_in_declared_array(LLVMValueRef address)
{
    bool is_declared = false;
    for (; is_offset(address); address = operand(address, 0)) {
        LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
        if (has_kind(type, LLVMStructTypeKind) && LLVMIsPackedStruct(type))
            return false;
        is_declared |= is_aggregate(type);
    }
    return is_declared;
}

static uint64_t alignment_of_type(const struct ir *ir, LLVMValueRef access, LLVMValueRef tag)
{
    LLVMValueRef base = operand(tag, TAG_BASE);
    if (LLVMGetNumOperands(base) == SCALAR_OPERANDS)
        return address_of(access) ? generous_alignment(size_of(ir, accessed_type(access)), 1) : 0;
    uint64_t bits = vector_alignment(base);
    bits |= bits ? LLVMConstIntGetZExtValue(operand(tag, TAG_OFFSET)) : 0;
    return bits & -bits;
}

LLVMValueRef align_casts(const struct ir *ir, LLVMValueRef access, void *data)
{
    (void)data;
    LLVMValueRef tag = get_metadata(access, "tbaa");
    uint64_t alignment = tag ? alignment_of_type(ir, access, tag) : 0;
    for (unsigned i = 0; is_call_to(access, "llvm.memcpy.") && i < 2; i++)
        if (alignment > argument_alignment(access, i) && is_in_declared_array(operand(access, i)))
            LLVMSetInstrParamAlignment(access, i + 1, alignment);
    if (address_of(access) && alignment > LLVMGetAlignment(access) && is_in_declared_array(address_of(access)))
        LLVMSetAlignment(access, alignment);
    drop_metadata(access, "tbaa");
    drop_metadata(access, "tbaa.struct");
    return NULL;
}
