/* persistent.h: registers that outlive their asm statement: the carry flag, and those declared outside closed braces.
 */
#ifndef CUSHIM_LOWER_PTX_PERSISTENT_H
#define CUSHIM_LOWER_PTX_PERSISTENT_H

#include "emu/lower/front/ptx/syntax.h"
#include "emu/lower/ir/ir.h"

struct persistent_declaration {
    struct symbol *symbol;
    LLVMValueRef function;
};

struct persistent {
    LIST(struct persistent_declaration) declarations;
    value_list placeholders;
    struct map inherited; /* the placeholders that a statement takes over from another */
    struct symbol carry;
};

struct persistent start_persistent(const struct ir *ir);
/* Gives storage to the program's registers that persist. `function` holds its asm statement. */
void declare_persistent(struct persistent *persistent, const struct ir *ir, const struct ptx_program *program,
                        LLVMValueRef function);
/* The register of this name that another statement declared, or null. */
struct symbol *inherit_register(struct persistent *persistent, const char *name, LLVMValueRef function);
/* Turns the storage into stack variables, once all statements are translated. */
void localise_persistent(struct persistent *persistent, const struct ir *ir);

#endif
