/* syntax.h: PTX's types, and one asm statement, parsed. */
#ifndef CUSHIM_LOWER_PTX_SYNTAX_H
#define CUSHIM_LOWER_PTX_SYNTAX_H

#include "emu/lower/front/ptx/lexer.h"
#include "emu/lower/ir/support.h"

#include <stdint.h>

enum ptx_kind { KIND_PREDICATE = 1, KIND_UNTYPED = 2, KIND_UNSIGNED = 4, KIND_SIGNED = 8, KIND_REAL = 16 };

/* Each type is one object, so they compare by address. */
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

enum term_kind {
    TERM_INTEGER,
    TERM_SINGLE, /* 0f3f800000: `number` holds a float's bits */
    TERM_DOUBLE, /* any other real literal: `number` holds a double's bits */
    TERM_NAME,
    TERM_VECTOR,
    TERM_ADDRESS, /* [name + number], where the name may be null */
};

/* An instruction's operand. */
struct term {
    enum term_kind kind;
    uint64_t number;
    bool is_unsigned;
    const char *name;
    const char *selector;   /* what follows a dot in the name, or null */
    bool inverted, negated; /* !name and -name */
    LIST(struct term *) elements;
    struct term *partner; /* the q of p|q */
};

/* A register or a label. */
struct symbol {
    const char *name;
    unsigned bits, element_bits; /* zero for a label */
    LLVMValueRef storage;        /* this and the next are made on first use */
    LLVMBasicBlockRef block;
};

struct ptx_scope {
    struct ptx_scope *parent;
    LIST(struct symbol *) symbols;
};

struct ptx_statement {
    struct ptx_scope *scope;
    struct symbol *label; /* a statement is a label or an instruction */
    struct term *guard;
    const char *mnemonic;
    LIST(struct term *) operands;
};

struct ptx_program {
    struct ptx_scope *outermost;
    struct ptx_scope *open; /* the innermost scope at the end */
    LIST(struct ptx_statement) statements;
};

struct ptx_program parse_ptx(struct asm_site *site, const char *text);

/* Evaluates a literal or a constant expression. */
struct term parse_constant(struct lexer *lexer);
uint64_t parse_integer(struct lexer *lexer);

#endif
