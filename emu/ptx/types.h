/* types.h: PTX's types and state spaces. */
#ifndef CUSHIM_PTX_TYPES_H
#define CUSHIM_PTX_TYPES_H

#include <stddef.h>

enum ptx_kind {
    KIND_PREDICATE = 1,
    KIND_UNTYPED = 2,
    KIND_UNSIGNED = 4,
    KIND_SIGNED = 8,
    KIND_REAL = 16,
    KIND_OPAQUE = 32,
};

/* Each type is one object, so they compare by address. */
struct ptx_type {
    const char *name;
    enum ptx_kind kind;
    unsigned bits;
    const struct ptx_type *element;
};

/* The runtime is linked into users' programs, so the symbols have our prefix. */
#define PTX_TYPE(name, kind, bits, element) extern const struct ptx_type ptx_##name __asm__("cushim_ptx_" #name);
#include "emu/ptx/types.def"
#undef PTX_TYPE

/* These return null if there is no such type. */
const struct ptx_type *cushim_ptx_type_named(const char *name, size_t length);
const struct ptx_type *cushim_ptx_integer_type(enum ptx_kind kind, unsigned bits);

enum ptx_space { SPACE_GENERIC, SPACE_SHARED, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL, SPACE_PARAMETER };

#endif
