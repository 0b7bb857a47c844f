/* module.h: PTX inputs, checked and linked into one module.
 *
 * Nothing here exits, prints or keeps state of its own. A linked module never changes, so threads may share it. */
#ifndef CUSHIM_PTX_MODULE_H
#define CUSHIM_PTX_MODULE_H

#include "emu/ptx/syntax.h"

/* For an image that comes as a bare pointer, and is trusted to tell its own size. */
#define PTX_UNKNOWN_SIZE SIZE_MAX

/* One text, from its .version to its end. */
struct ptx_input {
    const char *name; /* for logs */
    const char *text;
    size_t size;
    unsigned version;    /* 92 for ISA 9.2 */
    unsigned target;     /* 90 for sm_90 */
    bool is_specific;    /* sm_90a */
    const char *options; /* words: the image's, the caller's, and those of any .pragma "cushim options: ..." */
    symbol_list symbols;
    struct ptx_options ptxas;
    struct ptx_tables *tables;
};

/* All zeros is the empty one. */
struct ptx_module {
    LIST(struct ptx_input *) inputs;

    /* Linking fills these in, in the order of the text. Each name stands once, be it defined or not. */
    symbol_list symbols;
    symbol_list kernels;       /* those that are defined */
    symbol_list variables;     /* those in .global and .const that are defined */
    symbol_list address_taken; /* functions and kernels */
    struct ptx_names *names;
};

/* Checks and copies the PTX of an image: text, a fatbin, nvcc's wrapper of one, or what cushim_ptx_write_image made.
 * `options` are added to those that the image has. It and `name` may be null. Failure leaves the module as it was. */
bool cushim_ptx_add(struct ptx_module *module, const void *image, size_t size, const char *name, const char *options,
                    struct ptx_error *error);

enum ptx_link_mode {
    LINK_WHOLE,   /* whatever a kernel reaches must be defined, or be the driver's (provided.def) */
    LINK_PARTIAL, /* for a slice, or one object of several */
};

/* Call it once. After a failure the module can only be freed. A private name that is taken becomes name$1. */
bool cushim_ptx_link(struct ptx_module *module, enum ptx_link_mode mode, struct ptx_error *error);
/* Leaves it empty. */
void cushim_ptx_free_module(struct ptx_module *module);

/* Null if the linked module has no such name. An alias gives the function that it stands for. */
struct symbol *cushim_ptx_find(const struct ptx_module *module, const char *name);

/* Initial values */

/* `size` bytes at `offset` are those of (the target's address + addend) >> shift. */
struct ptx_relocation {
    uint64_t offset;
    unsigned size, shift;
    struct symbol *target;
    uint64_t addend;
    bool is_generic; /* else the address is within the target's state space */
};

typedef LIST(struct ptx_relocation) relocation_list;

/* Writes a variable's numbers to `bytes`, which are zero and as many as its size, and appends its addresses. */
bool cushim_ptx_initial_value(const struct symbol *variable, void *bytes, relocation_list *relocations,
                              struct ptx_error *error);

/* What a kernel needs */

struct ptx_needs {
    symbol_list functions;     /* that it may run, itself first; after an indirect call, all whose address is taken */
    symbol_list variables;     /* in .global and .const, that those name, or that initial values lead to */
    symbol_list address_taken; /* the functions and kernels whose addresses those use */
    uint64_t shared_bytes;     /* static */
    bool calls_indirectly;
};

bool cushim_ptx_find_needs(const struct ptx_module *module, const struct symbol *kernel, struct ptx_needs *needs,
                           struct ptx_error *error);
void cushim_ptx_free_needs(struct ptx_needs *needs);

#endif
