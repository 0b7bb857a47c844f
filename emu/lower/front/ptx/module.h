/* module.h: the parts of translating a whole module. A symbol's `storage` is what stands for it in the IR. */
#ifndef CUSHIM_LOWER_PTX_MODULE_H
#define CUSHIM_LOWER_PTX_MODULE_H

#include "emu/lower/front/ptx/translator.h"
#include "emu/lower/ir/unit.h"
#include "emu/ptx/module.h"

#include <llvm-c/DebugInfo.h>

/* variables.c */

LLVMLinkage linkage_of(const struct symbol *symbol);
/* The functions and kernels must have their storage, since an initial value may name them. */
void translate_variables(struct unit *unit);

/* calls.c */

LLVMTypeRef type_of_function(const struct ir *ir, const struct ptx_function *function);
/* These two open and close the body of t->function. A kernel's one argument is its parameter buffer. */
void receive_parameters(struct translator *t, LLVMValueRef body);
void return_results(struct translator *t);

/* lines.c */

struct lines {
    LLVMContextRef context;
    LLVMDIBuilderRef builder;
    struct map subprograms; /* by the metadata string of the mangled name */
    bool is_late;

    /* The function at hand */
    LLVMMetadataRef subprogram; /* null if it has no .loc */
    struct map locations;
};

struct lines start_lines(const struct unit *unit);
void begin_lines_of(struct lines *lines, const struct symbol *function, const struct ptx_program *program);
/* Null only in a function without lines. */
LLVMMetadataRef location_of(struct lines *lines, const struct ptx_location *location);
void finish_lines(struct lines *lines);

#endif
