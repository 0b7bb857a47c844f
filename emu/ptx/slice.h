/* slice.h: some functions of a linked module, as a module of their own in canonical text. */
#ifndef CUSHIM_PTX_SLICE_H
#define CUSHIM_PTX_SLICE_H

#include "emu/ptx/module.h"

/* An address that the slice takes from its module. */
struct ptx_import {
    struct symbol *symbol;
    char *name; /* in the text: the symbol's own, unless a compiler numbered it, as in $str$7 */
};

struct ptx_slice {
    char *text;
    size_t size; /* without the final zero */
    /* The .global and .const variables that the text names, which it declares .extern; and the functions and kernels
     * whose addresses it uses, which are .extern too unless they are roots or are called by name. */
    LIST(struct ptx_import) imports;
};

/* The text defines the roots, which are .visible, what they call by name, and the .shared variables of all these. It
 * has their lines and options, and no other trace of the rest of the module. */
bool cushim_ptx_slice(const struct ptx_module *module, struct symbol *const *roots, size_t count,
                      struct ptx_slice *slice, struct ptx_error *error);
void cushim_ptx_free_slice(struct ptx_slice *slice);

#endif
