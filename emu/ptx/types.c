/* types.c: the table of PTX's types. */
#include "emu/ptx/types.h"

#include "emu/support/list.h"

#include <string.h>

#define PTX_TYPE(name, kind, bits, element)                                                                            \
    const struct ptx_type ptx_##name = {#name, KIND_##kind, bits, &ptx_##element};
#include "emu/ptx/types.def"
#undef PTX_TYPE

static const struct ptx_type *const types[] = {
#define PTX_TYPE(name, kind, bits, element) &ptx_##name,
#include "emu/ptx/types.def"
#undef PTX_TYPE
};

const struct ptx_type *cushim_ptx_type_named(const char *name, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strncmp(types[i]->name, name, length) == 0 && !types[i]->name[length])
            return types[i];
    return NULL;
}

const struct ptx_type *cushim_ptx_integer_type(enum ptx_kind kind, unsigned bits)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i]->kind == kind && types[i]->bits == bits && types[i]->element == types[i])
            return types[i];
    return NULL;
}
