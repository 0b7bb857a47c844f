/* lasting.h: registers that outlive their asm statement: the carry flag, and those declared outside closed braces. */
#ifndef CUSHIM_LOWER_PTX_LASTING_H
#define CUSHIM_LOWER_PTX_LASTING_H

#include "emu/lower/front/ptx/syntax.h"
#include "emu/lower/ir/ir.h"

struct lasting_declaration {
    struct symbol *symbol;
    LLVMValueRef function;
};

struct lasting {
    LIST(struct lasting_declaration) declarations;
    value_list placeholders;
    struct map inherited; /* the placeholders that a statement takes over from another */
    struct symbol carry;
};

struct lasting start_lasting(const struct ir *ir);
/* Gives storage to the program's registers that last. `function` holds its asm statement. */
void declare_lasting(struct lasting *lasting, const struct ir *ir, const struct ptx_program *program,
                     LLVMValueRef function);
/* The register of this name that another statement declared, or null. */
struct symbol *inherit_register(struct lasting *lasting, const char *name, LLVMValueRef function);
/* Turns the storage into stack variables, once all statements are translated. */
void localise_lasting(struct lasting *lasting, const struct ir *ir);

#endif
