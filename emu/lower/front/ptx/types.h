/* types.h: PTX's types. Each is one object, so they compare by address. */
#ifndef CUSHIM_LOWER_PTX_TYPES_H
#define CUSHIM_LOWER_PTX_TYPES_H

enum ptx_kind { KIND_PREDICATE = 1, KIND_UNTYPED = 2, KIND_UNSIGNED = 4, KIND_SIGNED = 8, KIND_REAL = 16 };

struct ptx_type {
    const char *name;
    enum ptx_kind kind;
    unsigned bits;
    const struct ptx_type *element;
};

#define PTX_TYPE(name, kind, bits, element) extern const struct ptx_type ptx_##name;
#include "emu/lower/front/ptx/types.def"
#undef PTX_TYPE

/* These return null if there is no such type. */
const struct ptx_type *ptx_type_named(const char *name);
const struct ptx_type *ptx_integer_type(enum ptx_kind kind, unsigned bits);

#endif
