/* images.h: the operands that texture and surface instructions share. */
#ifndef CUSHIM_LOWER_PTX_IMAGES_H
#define CUSHIM_LOWER_PTX_IMAGES_H

#include "emu/lower/front/ptx/translator.h"

struct geometry {
    unsigned shape; /* a cudaTextureType */
    unsigned axes;
    bool is_layered;
};

/* [object, {layer, x, y, z}], as words. What the geometry lacks is 0. */
struct image_place {
    LLVMValueRef object, layer, coordinates[3];
};

struct geometry take_geometry(struct translator *t);
LLVMValueRef read_object(struct translator *t, unsigned index);
struct image_place read_place(struct translator *t, unsigned index, struct geometry geometry,
                              const struct ptx_type *type);
/* Three words, of which those past the geometry's axes are 0. */
void read_axes(struct translator *t, unsigned index, struct geometry geometry, const struct ptx_type *type,
               LLVMValueRef values[3]);
/* A stack array that holds some words, and zeros up to four. */
LLVMValueRef build_words(const struct ir *ir, const LLVMValueRef *words, unsigned count);

#endif
