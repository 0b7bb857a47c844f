/* parser.h: what the parts of the parser share.
 *
 * A function's body is parsed twice by the same code. While its input is loading, the parser checks it, notes the
 * symbols that it uses, and drops each statement. Later, and only if someone asks, it builds the tree. */
#ifndef CUSHIM_PTX_PARSER_H
#define CUSHIM_PTX_PARSER_H

#include "emu/ptx/lexer.h"
#include "emu/ptx/module.h"
#include "emu/ptx/names.h"
#include "emu/ptx/vocabulary.h"

/* What an input keeps for later. */
struct ptx_tables {
    struct ptx_arena memory;
    struct ptx_names symbols; /* those declared outside functions */
    struct ptx_names files;   /* paths, by the bytes of their numbers */
    struct ptx_names labels;  /* offsets into `strings` */
    LIST(char) strings;       /* the section .debug_str */
};

struct ptx_initial_value {
    LIST(unsigned char) bytes; /* the rest are zero */
    relocation_list relocations;
};

/* A scope, as the parser sees it. */
struct frame {
    struct ptx_scope scope;
    struct frame *outer;
    unsigned depth;
    bool is_closed;
    size_t first_pending;
};

/* What the parser knows within one function or asm statement. */
struct body {
    struct ptx_arena *memory;
    struct ptx_program program;
    const struct symbol *owner; /* null for an asm statement */
    struct ptx_names names, positions;
    struct frame *frame;
    LIST(struct pending_label) pending;
    const struct ptx_location *location;
    size_t symbol_count, static_count;
};

struct parser {
    struct lexer lexer;
    const struct ptx_input *input; /* null for an asm statement */
    struct ptx_input *loading;     /* the same while it is loading; else null */
    struct symbol *defining;       /* while loading, the function whose body is at hand */
    struct body body;              /* its frame is null outside functions */
    struct ptx_arena *lasting;     /* for the input's own symbols */
    struct ptx_arena *terms;       /* for the statement at hand */
    size_t numbered_count;         /* the symbols made by spelling out x<N> */
    bool nounroll;                 /* that pragma has stood outside functions */
};

/* memory.c: these escape if memory is short. */

void *cushim_ptx_checked(struct parser *parser, void *memory);
void *cushim_ptx_grown(struct parser *parser, struct ptx_arena *arena, const void *items, size_t *capacity,
                       size_t item_size);

#define NEW(parser, arena, type) ((type *)cushim_ptx_checked(parser, cushim_ptx_allocate(arena, sizeof(type))))

/* APPEND, for a list that lies in an arena. */
#define PUSH(parser, arena, list, ...)                                                                                 \
    do {                                                                                                               \
        __typeof__(*(list)->items) pushed = __VA_ARGS__;                                                               \
        if ((list)->count == (list)->capacity)                                                                         \
            (list)->items =                                                                                            \
                cushim_ptx_grown(parser, arena, (list)->items, &(list)->capacity, sizeof(__typeof__(pushed)));         \
        (list)->items[(list)->count++] = pushed;                                                                       \
    } while (0)

/* scopes.c */

void cushim_ptx_open_scope(struct parser *parser);
void cushim_ptx_close_scope(struct parser *parser);
/* Makes a symbol of the body, or of the input, known in the innermost scope. Only the first adds it to that scope. */
struct symbol *cushim_ptx_declare_local(struct parser *parser, const struct symbol *shape, struct token name);
void cushim_ptx_bind(struct parser *parser, struct symbol *symbol, struct token name);
/* name<count> */
void cushim_ptx_declare_registers(struct parser *parser, const struct symbol *shape, struct token name, unsigned count);
/* A new symbol of the loading input; or outside functions, the one that has the name already. */
struct symbol *cushim_ptx_declare_global(struct parser *parser, const struct symbol *shape, struct token name);

enum use { USE_ADDRESS, USE_CALL, USE_IN_INITIALISER };

/* Gives the term its name and symbol. */
void cushim_ptx_resolve(struct parser *parser, struct token name, enum use use, struct term *term);
/* A term whose symbol is filled in when the label's scope closes. */
struct term *cushim_ptx_parse_label_use(struct parser *parser);
/* Gives the statement a copy that lasts. Returns its form while the input is loading, and else null. */
const struct ptx_form *cushim_ptx_name_instruction(struct parser *parser, struct token mnemonic,
                                                   struct ptx_statement *statement);

/* forms.c: these refuse what does not fit. */

/* What a mnemonic asks of its operands. */
struct ptx_form {
    const struct ptx_opcode *opcode;
    const struct ptx_type *type; /* null unless it has just one */
    bool is_wide;
};

struct ptx_form cushim_ptx_read_form(struct lexer *lexer, const char *mnemonic, unsigned line);
void cushim_ptx_check_operands(struct lexer *lexer, const struct ptx_form *form, const struct ptx_statement *statement);

/* operands.c */

void cushim_ptx_parse_instruction(struct parser *parser, struct ptx_statement *statement);
struct term *cushim_ptx_parse_name(struct parser *parser, struct ptx_arena *arena, enum use use);

/* variables.c */

struct token cushim_ptx_expect_identifier(struct lexer *lexer, const char *wanted);
enum ptx_linkage cushim_ptx_parse_linkage(struct lexer *lexer);
bool cushim_ptx_at_state_space(const struct lexer *lexer);
/* From the state space to the semicolon. */
void cushim_ptx_parse_variables(struct parser *parser, enum ptx_linkage linkage);
struct symbol *cushim_ptx_parse_parameter(struct parser *parser, struct ptx_arena *arena);

/* initialisers.c */

enum { MOST_DIMENSIONS = 16 };

/* An array's dimensions, and then a vector's length. */
struct extents {
    uint64_t of[MOST_DIMENSIONS + 1];
    unsigned count;
    bool is_open; /* name[]: the first is not known */
};

/* Starts after the equals sign. Closes open extents. */
void cushim_ptx_parse_initialiser(struct parser *parser, struct symbol *variable, struct extents *extents);

/* functions.c */

/* From the results to the last directive. Gives the name as well. */
struct ptx_function *cushim_ptx_parse_signature(struct parser *parser, struct ptx_arena *arena, struct token *name);
bool cushim_ptx_same_signature(const struct ptx_function *a, const struct ptx_function *b);

/* body.c */

/* Checks the body of `defining`, from its brace on. */
void cushim_ptx_check_body(struct parser *parser);

/* debug.c: each starts after its directive. */

void cushim_ptx_parse_file(struct parser *parser);
void cushim_ptx_parse_location(struct parser *parser);
void cushim_ptx_parse_section(struct parser *parser);

/* input.c */

/* Parses a text that ends in a zero, and takes it over if all is well. */
struct ptx_input *cushim_ptx_load(char *text, const char *name, const char *options, struct ptx_error *error);
void cushim_ptx_free_input(struct ptx_input *input);

#endif
