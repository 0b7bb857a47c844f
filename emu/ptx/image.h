/* image.h: what cushim hands out where CUDA hands out a cubin, and what any image holds.
 *
 *     //cushim-image 1834 --fmad=false       the size of the text that follows, and ptxas's options for it
 *     .version 9.0 ...                       then the same for each further input, and at last a zero
 *
 * So it tells its own size, and an image of one input is still PTX. */
#ifndef CUSHIM_PTX_IMAGE_H
#define CUSHIM_PTX_IMAGE_H

#include "emu/ptx/module.h"

struct ptx_text {
    char *text; /* ends in a zero */
    size_t size;
    char *options;
};

typedef LIST(struct ptx_text) text_list;

/* Appends the PTX of any image that cushim_ptx_add takes, unparsed. Of a fatbin, it is the best for our GPU. */
bool cushim_ptx_read_image(const void *image, size_t size, text_list *texts, struct ptx_error *error);
void cushim_ptx_free_texts(text_list *texts);
/* After this, reading an image does not take the dynamic loader's lock. */
void cushim_ptx_load_unpackers(void);

/* These return memory to free, or null if there is none. The size counts the final zero. `options` may be null. */
char *cushim_ptx_write_image(const struct ptx_module *module, size_t *size);
char *cushim_ptx_image_of_text(const char *text, const char *options, size_t *size);

#endif
