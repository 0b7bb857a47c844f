/* images.c: the geometries, objects and coordinates of texture and surface instructions. */
#include "emu/lower/front/ptx/images.h"

#include <texture_types.h>

struct geometry take_geometry(struct translator *t)
{
    static const struct geometry geometries[] = {
        {cudaTextureType1D, 1, false},
        {cudaTextureType2D, 2, false},
        {cudaTextureType3D, 3, false},
        {cudaTextureType1DLayered, 1, true},
        {cudaTextureType2DLayered, 2, true},
        {cudaTextureTypeCubemap, 3, false},
        {cudaTextureTypeCubemapLayered, 3, true},
    };
    return geometries[require_choice(t, "1d 2d 3d a1d a2d cube acube")];
}

LLVMValueRef read_object(struct translator *t, unsigned index)
{
    const struct term *address = take_operand(t, index);
    bool is_variable = address->symbol && address->symbol->kind != SYMBOL_REGISTER;
    if (address->kind != TERM_ADDRESS || !address->name || address->number || is_variable ||
        address->elements.count > 1)
        reject(t->site, "%s needs an object in a register; cushim lacks references and samplers of their own",
               t->statement->mnemonic);
    const struct term object = {.kind = TERM_NAME, .name = address->name, .symbol = address->symbol};
    return read_term(t, &object, &ptx_u64);
}

/* A vector has 1, 2 or 4 elements, so a third has a fourth that means nothing. */
static const struct term *element_at(struct translator *t, const struct term *vector, unsigned i, unsigned count)
{
    if (vector->kind != TERM_VECTOR && count == 1)
        return vector;
    if (vector->kind != TERM_VECTOR || vector->elements.count < count || vector->elements.count > 4)
        reject(t->site, "%s needs a vector of %u", t->statement->mnemonic, count + (count == 3));
    return vector->elements.items[i];
}

static void read_coordinates(struct translator *t, const struct term *vector, unsigned first, unsigned axes,
                             const struct ptx_type *type, LLVMValueRef values[3])
{
    for (unsigned axis = 0; axis < 3; axis++)
        values[axis] = axis < axes ? read_term(t, element_at(t, vector, first + axis, first + axes), type)
                                   : constant(t->ir->i32, 0);
}

struct image_place read_place(struct translator *t, unsigned index, struct geometry geometry,
                              const struct ptx_type *type)
{
    struct image_place place = {.object = read_object(t, index), .layer = constant(t->ir->i32, 0)};
    const struct term *address = take_operand(t, index);
    if (!address->elements.count)
        reject(t->site, "%s needs coordinates", t->statement->mnemonic);
    const struct term *vector = address->elements.items[0];
    if (geometry.is_layered)
        place.layer = read_term(t, element_at(t, vector, 0, 1 + geometry.axes), &ptx_u32);
    read_coordinates(t, vector, geometry.is_layered, geometry.axes, type, place.coordinates);
    return place;
}

void read_axes(struct translator *t, unsigned index, struct geometry geometry, const struct ptx_type *type,
               LLVMValueRef values[3])
{
    read_coordinates(t, take_operand(t, index), 0, geometry.axes, type, values);
}

LLVMValueRef build_words(const struct ir *ir, const LLVMValueRef *words, unsigned count)
{
    enum { LENGTH = 4 };
    LLVMValueRef array = build_buffer(ir, LENGTH * sizeof(uint32_t), sizeof(uint32_t));
    for (unsigned i = 0; count && i < LENGTH; i++)
        build_store(ir, i < count ? words[i] : constant(ir->i32, 0),
                    build_element(ir, ir->i32, array, constant(ir->i64, i)));
    return array;
}
