/* texture.c: tex, tld4 and txq on texture objects, as calls of the sampler in emu/device/texture. */
#include "emu/abi/textures.h"
#include "emu/include/cushim/math_library.h"
#include "emu/include/cushim/texture_instructions.h"
#include "emu/lower/front/ptx/images.h"

#include <texture_types.h>

enum { CHANNELS = CUSHIM_TEXEL_CHANNELS };
enum level_source { BASE, LEVEL, GRADIENTS };

struct texture_read {
    const struct ptx_type *type, *coordinate_type;
    unsigned count; /* of registers in the result */
    struct geometry geometry;
    struct image_place place;
    LLVMValueRef texel; /* where the sampler leaves its union cushim_texel */
};

static struct texture_read take_read(struct translator *t)
{
    struct texture_read read = {.geometry = take_geometry(t), .count = take_vector_length(t), .type = take_type(t)};
    read.coordinate_type = take_type(t);
    bool is_narrow = read.type->element == &ptx_f16;
    if (read.count * elements_in(read.type) != CHANNELS || (!is_narrow && read.type->element->bits != 32) ||
        (read.coordinate_type != &ptx_f32 && read.coordinate_type != &ptx_s32))
        reject_instruction(t);
    read.place = read_place(t, 1, read.geometry, read.coordinate_type);
    read.texel = build_words(t->ir, NULL, 0);
    return read;
}

/* Packed as the sampler takes them; null if the instruction has none. */
static LLVMValueRef read_offsets(struct translator *t, unsigned index, struct geometry geometry)
{
    if (!has_operand(t, index))
        return NULL;
    if (take_operand(t, index)->kind != TERM_VECTOR || has_operand(t, index + 1))
        reject(t->site, "cushim lacks depth comparison, in %s", t->statement->mnemonic);
    LLVMValueRef offsets[3];
    read_axes(t, index, geometry, &ptx_s32, offsets);
    for (unsigned axis = 0; axis < 3; axis++)
        offsets[axis] = extract_part(t, offsets[axis], CUSHIM_OFFSET_BITS, 0);
    return build_resize(t->ir, pack_parts(t, offsets, 3), t->ir->i32);
}

static LLVMValueRef real_coordinate(const struct translator *t, const struct texture_read *read, unsigned axis)
{
    return decode_real(t, &ptx_f32, read->place.coordinates[axis]);
}

/* No texture is sparse, so all that a predicate asks about is resident. */
static void write_texel(struct translator *t, const struct texture_read *read)
{
    const struct ir *ir = t->ir;
    LLVMValueRef channels[CHANNELS];
    for (unsigned i = 0; i < CHANNELS; i++) {
        channels[i] = build_load(ir, ir->i32, build_element(ir, ir->i32, read->texel, constant(ir->i64, i)));
        if (read->type->element == &ptx_f16)
            channels[i] = encode_real(t, &ptx_f16, decode_real(t, &ptx_f32, channels[i]), CUSHIM_ROUND_NEAREST);
    }
    const struct term *result = take_operand(t, 0);
    if (result->kind != TERM_VECTOR || result->elements.count != read->count)
        reject(t->site, "%s needs a vector of %u", t->statement->mnemonic, read->count);
    unsigned packed = elements_in(read->type);
    FOR_EACH (element, result->elements)
        write_term(t, element, read->type, pack_parts(t, channels + element_index * packed, packed));
    if (result->partner)
        write_term(t, result->partner, &ptx_pred, constant(ir->i1, true));
}

static LLVMValueRef level_from_gradients(struct translator *t, const struct texture_read *read)
{
    const struct ir *ir = t->ir;
    LLVMValueRef across[3], down[3];
    read_axes(t, 2, read->geometry, &ptx_f32, across);
    read_axes(t, 3, read->geometry, &ptx_f32, down);
    return build_call(ir, "cushim_texture_level", ir->f32,
                      VALUES(read->place.object, constant(ir->i32, read->geometry.shape),
                             build_words(ir, read->place.coordinates, 3), build_words(ir, across, 3),
                             build_words(ir, down, 3)));
}

/* The level and the offsets may be null. */
static void call_sampler(const struct translator *t, const struct texture_read *read,
                         enum cushim_texture_operation operation, const LLVMValueRef at[3], LLVMValueRef level,
                         LLVMValueRef offsets)
{
    const struct ir *ir = t->ir;
    LLVMValueRef zero = constant(ir->i32, 0);
    build_call(ir, "cushim_texture_read", ir->void_type,
               VALUES(read->texel, read->place.object, constant(ir->i32, operation),
                      constant(ir->i32, read->geometry.shape), at[0], at[1], at[2], read->place.layer,
                      level ? level : zero, offsets ? offsets : zero));
}

static void sample(struct translator *t, const struct texture_read *read, enum level_source source)
{
    const struct ir *ir = t->ir;
    LLVMValueRef level = source == GRADIENTS ? level_from_gradients(t, read)
                         : source == LEVEL   ? decode_real(t, &ptx_f32, read_source(t, 2, &ptx_f32))
                                             : LLVMConstReal(ir->f32, CUSHIM_NO_LEVEL);
    LLVMValueRef offsets = read_offsets(t, 2 + source, read->geometry);
    if (offsets || read->geometry.shape != cudaTextureType2D)
        call_sampler(t, read, CUSHIM_TEXTURE_SAMPLE, read->place.coordinates,
                     build_cast(ir, LLVMBitCast, level, ir->i32), offsets);
    else
        build_call(
            ir, "cushim_texture_sample_inline", ir->void_type,
            VALUES(read->texel, read->place.object, real_coordinate(t, read, 0), real_coordinate(t, read, 1), level));
}

/* Whole coordinates name a texel. */
static void load(struct translator *t, const struct texture_read *read, enum level_source source)
{
    const struct ir *ir = t->ir;
    if (source == GRADIENTS || (read->geometry.axes == 3 && read->geometry.shape != cudaTextureType3D))
        reject_instruction(t);
    LLVMValueRef offsets = read_offsets(t, 2 + source, read->geometry), at[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        at[axis] = read->place.coordinates[axis];
        if (offsets)
            at[axis] = build_binary(ir, LLVMAdd, at[axis],
                                    extend_as(t, &ptx_s32, extract_part(t, offsets, CUSHIM_OFFSET_BITS, axis), 32));
    }
    if (read->geometry.is_layered)
        at[2] = read->place.layer;
    if (source == LEVEL)
        call_sampler(t, read, CUSHIM_TEXTURE_LOAD_LEVEL, at, read_source(t, 2, &ptx_s32), NULL);
    else if (read->geometry.shape == cudaTextureType1D)
        build_call(ir, "cushim_texture_fetch_inline", ir->void_type, VALUES(read->texel, read->place.object, at[0]));
    else
        call_sampler(t, read, CUSHIM_TEXTURE_LOAD, at, NULL, NULL);
}

void translate_tex(struct translator *t)
{
    int choice = take_choice(t, "base level grad");
    struct texture_read read = take_read(t);
    (read.coordinate_type == &ptx_f32 ? sample : load)(t, &read, choice < 0 ? BASE : choice);
    write_texel(t, &read);
}

void translate_tld4(struct translator *t)
{
    const struct ir *ir = t->ir;
    LLVMValueRef channel = constant(ir->i32, require_choice(t, "r g b a"));
    struct texture_read read = take_read(t);
    if (read.coordinate_type != &ptx_f32 || read.geometry.axes == 1 || read.geometry.shape == cudaTextureType3D)
        reject_instruction(t);
    call_sampler(t, &read, CUSHIM_TEXTURE_GATHER, read.place.coordinates, channel, read_offsets(t, 2, read.geometry));
    write_texel(t, &read);
}

/* Of an object the GPU tells only the sizes, and answers every other question with 0. */
void translate_txq(struct translator *t)
{
    const struct ir *ir = t->ir;
    LLVMValueRef object = read_object(t, 1), answer = constant(ir->i32, 0);
    LLVMValueRef level = take_modifier(t, "level") ? read_source(t, 2, &ptx_s32) : constant(ir->i32, 0);
    int question = require_choice(t, "width height depth array_size num_mipmap_levels num_samples channel_data_type "
                                     "channel_order normalized_coords force_unnormalized_coords filter_mode "
                                     "addr_mode_0 addr_mode_1 addr_mode_2");
    if (question < 3)
        answer = build_call(ir, "cushim_texture_size", ir->i32, VALUES(object, constant(ir->i32, question), level));
    write_result(t, take_type(t), answer);
}
