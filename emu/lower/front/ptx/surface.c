/* surface.c: suld, sust, sured and suq on surface objects. The runtime finds the bytes, and plain accesses move them.
 */
#include "emu/lower/front/ptx/images.h"

#include <surface_types.h>

struct surface_access {
    const struct ptx_type *type;
    unsigned count;
    bool is_formatted; /* x counts texels, not bytes */
    LLVMValueRef object, x, y, z, boundary;
    LLVMValueRef values[MAX_VECTOR];
};

static struct surface_access take_access(struct translator *t, unsigned address_index)
{
    static const enum cudaSurfaceBoundaryMode modes[] = {cudaBoundaryModeTrap, cudaBoundaryModeClamp,
                                                         cudaBoundaryModeZero};
    struct geometry geometry = take_geometry(t);
    struct image_place place = read_place(t, address_index, geometry, &ptx_s32);
    struct surface_access access = {
        .type = take_type(t),
        .count = take_vector_length(t),
        .is_formatted = require_choice(t, "b p"),
        .object = place.object,
        .x = place.coordinates[0],
        .y = place.coordinates[1],
        .z = geometry.is_layered ? place.layer : place.coordinates[2],
        .boundary = constant(t->ir->i32, modes[require_choice(t, "trap clamp zero")]),
    };
    if (access.type->bits < 8 || access.count > 4 || access.count * access.type->bits > 128 ||
        (geometry.axes == 3 && geometry.shape != cudaSurfaceType3D))
        reject_instruction(t);
    return access;
}

/* Null if the boundary mode drops the access. */
static LLVMValueRef locate(const struct translator *t, const struct surface_access *access)
{
    const struct ir *ir = t->ir;
    unsigned bytes = access->count * access->type->bits / 8;
    LLVMValueRef x = access->is_formatted ? build_with_constant(ir, LLVMMul, access->x, bytes) : access->x;
    return build_call(ir, "cushim_surface_address", ir->pointer,
                      VALUES(access->object, constant(ir->i32, bytes), x, access->y, access->z, access->boundary));
}

static LLVMBasicBlockRef begin_if_inside(const struct translator *t, LLVMValueRef address)
{
    return begin_guard(t, LLVMBuildIsNotNull(t->ir->builder, address, ""));
}

static LLVMValueRef element_address(const struct translator *t, const struct surface_access *access,
                                    LLVMValueRef address, unsigned i)
{
    return build_offset(t->ir, address, (int64_t)i * access->type->bits / 8);
}

typedef void mover(struct translator *t, const struct surface_access *access, LLVMValueRef address);

/* What lies inside has an access of its own, so that neighbouring lanes are seen to move neighbouring bytes. */
static void move_bytes(struct translator *t, const struct surface_access *access, mover *move)
{
    const struct ir *ir = t->ir;
    LLVMValueRef bytes = constant(ir->i32, access->count * access->type->bits / 8);
    LLVMValueRef holds = build_call(ir, "cushim_surface_holds_inline", ir->i32,
                                    VALUES(access->object, bytes, access->x, access->y, access->z));
    LLVMBasicBlockRef after = begin_guard(t, build_is_nonzero(ir, holds));
    move(t, access,
         build_call(ir, "cushim_surface_place_inline", ir->pointer,
                    VALUES(access->object, access->x, access->y, access->z)));
    end_guard(t, after);

    after = begin_guard(t, LLVMBuildIsNull(ir->builder, holds, ""));
    LLVMValueRef address = locate(t, access);
    LLVMBasicBlockRef moved = begin_if_inside(t, address);
    move(t, access, address);
    end_guard(t, moved);
    end_guard(t, after);
}

static void load_elements(struct translator *t, const struct surface_access *access, LLVMValueRef address)
{
    LLVMValueRef values[MAX_VECTOR];
    for (unsigned i = 0; i < access->count; i++)
        values[i] = build_load(t->ir, integer_of_width(t, access->type->bits), element_address(t, access, address, i));
    write_results(t, access->type, values, access->count);
}

static void store_elements(struct translator *t, const struct surface_access *access, LLVMValueRef address)
{
    for (unsigned i = 0; i < access->count; i++)
        build_store(t->ir, access->values[i], element_address(t, access, address, i));
}

void translate_suld(struct translator *t)
{
    take_choice(t, "ca cg cs cv");
    struct surface_access access = take_access(t, 1);
    if (access.is_formatted)
        reject_instruction(t);
    for (unsigned i = 0; i < access.count; i++)
        access.values[i] = constant(integer_of_width(t, access.type->bits), 0);
    write_results(t, access.type, access.values, access.count);
    move_bytes(t, &access, load_elements);
}

void translate_sust(struct translator *t)
{
    const struct ir *ir = t->ir;
    take_choice(t, "wb cg cs wt");
    struct surface_access access = take_access(t, 0);
    read_sources(t, 1, access.type, access.values, access.count);
    if (!access.is_formatted)
        move_bytes(t, &access, store_elements);
    else if (access.type != &ptx_b32)
        reject_instruction(t);
    else
        build_call(ir, "cushim_surface_store_texel", ir->void_type,
                   VALUES(access.object, build_words(ir, access.values, access.count), access.x, access.y, access.z,
                          access.boundary));
}

void translate_sured(struct translator *t)
{
    static const LLVMAtomicRMWBinOp operations[][2] = {
        {LLVMAtomicRMWBinOpAdd, LLVMAtomicRMWBinOpAdd},  {LLVMAtomicRMWBinOpUMin, LLVMAtomicRMWBinOpMin},
        {LLVMAtomicRMWBinOpUMax, LLVMAtomicRMWBinOpMax}, {LLVMAtomicRMWBinOpAnd, LLVMAtomicRMWBinOpAnd},
        {LLVMAtomicRMWBinOpOr, LLVMAtomicRMWBinOpOr},
    };
    const struct ir *ir = t->ir;
    int operation = require_choice(t, "add min max and or");
    struct surface_access access = take_access(t, 0);
    if (access.count > 1 || (access.type->bits != 32 && access.type->bits != 64) || access.type->kind == KIND_REAL)
        reject_instruction(t);
    LLVMValueRef address = locate(t, &access), value;
    read_sources(t, 1, access.type, &value, 1);
    LLVMBasicBlockRef after = begin_if_inside(t, address);
    LLVMValueRef is_signed = constant(ir->i32, access.type->kind == KIND_SIGNED);
    if (access.is_formatted)
        is_signed = build_call(ir, "cushim_surface_is_signed", ir->i32, VALUES(access.object));
    for (int sign = 0; sign < 2; sign++) {
        LLVMBasicBlockRef next = begin_guard(t, build_compare(ir, LLVMIntEQ, is_signed, constant(ir->i32, sign)));
        LLVMBuildAtomicRMW(ir->builder, operations[operation][sign], address, value, LLVMAtomicOrderingMonotonic,
                           false);
        end_guard(t, next);
    }
    end_guard(t, after);
}

/* Of an object the GPU tells only the sizes, and does not launch a kernel that asks for more. */
void translate_suq(struct translator *t)
{
    const struct ir *ir = t->ir;
    LLVMValueRef axis = constant(ir->i32, require_choice(t, "width height depth"));
    write_result(t, take_type(t), build_call(ir, "cushim_surface_size", ir->i32, VALUES(read_object(t, 1), axis)));
}
