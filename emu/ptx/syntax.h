/* syntax.h: PTX, parsed: symbols, and the statements of a function or of an asm statement. */
#ifndef CUSHIM_PTX_SYNTAX_H
#define CUSHIM_PTX_SYNTAX_H

#include "emu/ptx/error.h"
#include "emu/ptx/types.h"
#include "emu/support/list.h"

#include <stdint.h>

/* Symbols */

enum symbol_kind {
    SYMBOL_REGISTER,
    SYMBOL_LABEL,
    SYMBOL_VARIABLE, /* in any state space, .param too */
    SYMBOL_FUNCTION,
    SYMBOL_KERNEL,
    SYMBOL_PROTOTYPE, /* .callprototype */
    SYMBOL_TARGETS,   /* .calltargets or .branchtargets */
};

/* From the weakest claim on a name to the strongest. */
enum ptx_linkage { LINKAGE_PRIVATE, LINKAGE_EXTERN, LINKAGE_WEAK, LINKAGE_COMMON, LINKAGE_VISIBLE };

typedef LIST(struct symbol *) symbol_list;

/* What ptxas is told on its command line. All zeros is its default. */
struct ptx_options {
    bool no_fmad;
    bool unoptimised; /* -O0 or -g */
    bool relocatable; /* -c: an .extern variable must be defined elsewhere */
    unsigned max_registers;
};

/* What stands between a function's parameters and its body. What is absent is zero; of a shape that is present, the
 * dimensions left out are 1. */
struct ptx_directives {
    unsigned maxntid[3], reqntid[3], reqnctapercluster[3];
    unsigned minnctapersm, maxnreg, maxclusterrank;
    bool explicitcluster, blocksareclusters, noreturn;
    bool nounroll; /* that pragma, here or earlier outside functions */
};

struct ptx_function {
    symbol_list results, parameters; /* registers, or variables in SPACE_PARAMETER */
    uint64_t parameter_bytes;        /* where the last parameter ends */
    struct ptx_directives directives;
    struct ptx_options options;
    uint64_t local_bytes; /* of its own .local variables */
    bool calls_indirectly;
    symbol_list callees; /* those that it calls by name */
    symbol_list statics; /* the .global, .const and .shared variables that its body declares */
};

struct symbol {
    const char *name; /* a module's own symbols have distinct names once it is linked */
    enum symbol_kind kind;
    unsigned line;

    /* Registers and variables */
    const struct ptx_type *type; /* of one element */
    unsigned vector_length;      /* 1, or the N of .vN */
    unsigned bits, element_bits; /* of a register; zero for anything else */
    enum ptx_space space;        /* of a variable */
    bool is_array, is_managed;
    uint64_t size, alignment; /* in bytes; the size of name[] is 0 */
    uint64_t offset;          /* of a parameter among its function's */

    struct ptx_function *function; /* of a function, kernel or prototype */
    LIST(struct term *) targets;   /* of SYMBOL_TARGETS */

    /* A module's own symbols: functions, kernels, and all variables in .global, .const and .shared, wherever declared
     */
    const struct ptx_input *input; /* null for any other symbol */
    enum ptx_linkage linkage;
    bool is_defined;       /* false for dynamic shared memory too */
    bool is_static;        /* a function's body declares it */
    bool is_address_taken; /* of a function or kernel, anywhere in the module */
    const char *text;      /* where the body or initialiser starts, or null */
    unsigned text_line;    /* and its line */
    const struct ptx_initial_value *initial_value;
    symbol_list mentions;      /* the symbols whose addresses that text uses */
    struct symbol *original;   /* of an .alias */
    struct symbol *definition; /* what the name means once linked; lists and terms then hold nothing else */

    size_t index; /* a module's symbol: its place in `symbols`; any other: its number within the function */

    void *storage, *block; /* the translator's */
};

/* Statements */

enum term_kind {
    TERM_INTEGER,
    TERM_SINGLE, /* 0f3f800000: `number` holds a float's bits */
    TERM_DOUBLE, /* any other real literal: `number` holds a double's bits */
    TERM_NAME,   /* name + number, where the name may be a register's too */
    TERM_VECTOR,
    TERM_ADDRESS, /* [name + number, elements...], where the name may be null; textures and tensors have elements */
    TERM_LIST,    /* (elements...), in a call */
};

/* An instruction's operand. */
struct term {
    enum term_kind kind;
    uint64_t number;
    bool is_unsigned;
    const char *name;       /* as written */
    struct symbol *symbol;  /* null for a special register, for _, and for what an asm statement does not declare */
    const char *selector;   /* what follows a dot in the name, or null */
    bool inverted, negated; /* !name and -name */
    LIST(struct term *) elements;
    struct term *partner; /* the q of p|q, or of {a, b}|q */
};

/* A .loc */
struct ptx_location {
    const char *file;
    unsigned line, column;
    const char *function; /* the mangled name of the inlined function, or null */
    const struct ptx_location *inlined_at;
};

struct ptx_scope {
    struct ptx_scope *parent;
    symbol_list symbols; /* of a function's %r<100>, only those that are used */
};

/* A label, a pragma or an instruction. A call always has the operands (results), callee, (arguments), and if it is
 * indirect a fourth: a prototype, a list of targets, or a variable that holds such a list. */
struct ptx_statement {
    struct ptx_scope *scope;
    unsigned line;
    const struct ptx_location *location; /* or null */
    struct symbol *label;
    const char *pragma; /* without its quotes */
    struct term *guard;
    const char *mnemonic;
    LIST(struct term *) operands;
};

/* Its lists lie in its own memory, so only the symbols of its outermost scope may grow. */
struct ptx_program {
    struct ptx_scope *outermost; /* a function's parameters are in none */
    struct ptx_scope *open;      /* the innermost scope at the end */
    LIST(struct ptx_statement) statements;
    struct ptx_arena *memory;
};

/* Parses the text of an asm statement. Its braces need not match, and it may use names that it does not declare. */
bool cushim_ptx_parse_asm(const char *text, struct ptx_program *program, struct ptx_error *error);
/* Parses the body of a function or kernel of a linked module, which keeps only the text. */
bool cushim_ptx_parse_body(const struct symbol *function, struct ptx_program *program, struct ptx_error *error);
void cushim_ptx_free_program(struct ptx_program *program);

#endif
