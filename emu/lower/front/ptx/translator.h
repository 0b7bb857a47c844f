/* translator.h: what the instruction families are written with.
 *
 * Every value is an integer as wide as its PTX type, a real one too. A family's function takes the modifiers, types and
 * operands that it understands, and whatever it leaves is then reported: nothing is ignored by accident. Shifts by the
 * width or more are left for the pass that gives all shifts the GPU's meaning. */
#ifndef CUSHIM_LOWER_PTX_TRANSLATOR_H
#define CUSHIM_LOWER_PTX_TRANSLATOR_H

#include "emu/lower/ir/primitives.h"
#include "emu/lower/ir/support.h"
#include "emu/ptx/syntax.h"

#include <setjmp.h>

enum { MAX_VECTOR = 16 };

/* What an error is blamed on: an asm statement's call, or else a line of a module. */
struct ptx_site {
    LLVMValueRef call;
    const struct ir *ir;
    const char *input;
    unsigned line;
    jmp_buf escape;
};

/* Reports an error at the user's line, and jumps to `escape`. */
_Noreturn void reject(struct ptx_site *site, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* persistent.c: registers that outlive their statement: the carry flag, and those declared outside closed braces. */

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

/* The translator */

struct translator {
    const struct ir *ir;
    struct ptx_site *site;
    const struct symbol *function;         /* of a module; null in an asm statement */
    struct persistent *persistent;         /* the other way round */
    LLVMBasicBlockRef epilogue, unreached; /* the latter follows the last unconditional jump */
    LLVMValueRef carry;
    struct map rolled_loops; /* a set of the blocks that are marked "nounroll" */
    bool is_volatile;        /* the asm statement is, or may have been */
    bool fuses;              /* ptxas may */
    bool others_flush;       /* -ftz is on, which an instruction without .ftz must escape */
    bool has_set_carry;

    /* The instruction at hand */
    const struct ptx_statement *statement;
    int variant; /* from instructions.def */
    LIST(const char *) modifiers;
    LIST(const struct ptx_type *) types;
    size_t types_taken, operands_taken;
};

#define INSTRUCTION(name, types, function, variant) void function(struct translator *t);
#include "emu/lower/front/ptx/instructions.def"
#undef INSTRUCTION

/* instruction.c */

void translate_statement(struct translator *t, const struct ptx_statement *statement);
_Noreturn void reject_instruction(const struct translator *t);

bool has_modifier(const struct translator *t, const char *name);
bool take_modifier(struct translator *t, const char *name);
/* Takes the first of some names, separated by spaces, that is present, and returns its position; else -1. */
int take_choice(struct translator *t, const char *names);
int require_choice(struct translator *t, const char *names);
/* Returns the rest of the modifier, or null. */
const char *take_prefixed(struct translator *t, const char *prefix);
const struct ptx_type *take_type(struct translator *t);
/* The N of .vN; else 1. */
unsigned take_vector_length(struct translator *t);

/* operands.c */

bool has_operand(const struct translator *t, unsigned index);
const struct term *take_operand(struct translator *t, unsigned index);
/* Where a register or a variable lies. That of a function's own is made at its first use. */
LLVMValueRef storage_of(struct translator *t, struct symbol *symbol);
LLVMBasicBlockRef block_of_label(struct translator *t, struct symbol *label);
struct symbol *find_label(struct translator *t, const struct term *term);
/* The width of the register that a term names; 64 for a variable's address. */
unsigned width_of_name(struct translator *t, const struct term *term);
/* A pointer to the variable or function that a term names, with its state space; or null. */
LLVMValueRef find_variable(struct translator *t, const struct term *term, enum ptx_space *space);

/* A vector reads and writes as its elements packed together, the first lowest. */
LLVMValueRef read_term(struct translator *t, const struct term *term, const struct ptx_type *type);
void write_term(struct translator *t, const struct term *term, const struct ptx_type *type, LLVMValueRef value);
LLVMValueRef read_source(struct translator *t, unsigned index, const struct ptx_type *type);
void read_sources(struct translator *t, unsigned index, const struct ptx_type *type, LLVMValueRef *values,
                  unsigned count);
/* These write operand 0. The last is for d|p, where p may be absent. */
void write_result(struct translator *t, const struct ptx_type *type, LLVMValueRef value);
void write_results(struct translator *t, const struct ptx_type *type, LLVMValueRef *values, unsigned count);
void write_result_pair(struct translator *t, const struct ptx_type *type, LLVMValueRef value, LLVMValueRef predicate);

/* special_registers.c; null if there is none of this name */

LLVMValueRef read_special_register(struct translator *t, const char *name, const char *selector);

/* values.c */

LLVMTypeRef integer_of_width(const struct translator *t, unsigned bits);
/* Truncates, or extends as `type` says. */
LLVMValueRef extend_as(const struct translator *t, const struct ptx_type *type, LLVMValueRef value, unsigned bits);
LLVMValueRef extract_part(const struct translator *t, LLVMValueRef whole, unsigned bits, unsigned position);
LLVMValueRef pack_parts(const struct translator *t, LLVMValueRef *parts, unsigned count);
unsigned elements_in(const struct ptx_type *type);
/* Clamps a wider signed value to the range of `type`, and keeps its width. */
LLVMValueRef saturate_to(const struct translator *t, const struct ptx_type *type, LLVMValueRef value);
LLVMValueRef choose_extreme(const struct translator *t, bool largest, bool is_signed, LLVMValueRef a, LLVMValueRef b);
/* What is built between these two runs only if the condition holds. */
LLVMBasicBlockRef begin_guard(const struct translator *t, LLVMValueRef condition);
void end_guard(const struct translator *t, LLVMBasicBlockRef after);
/* Goes on in a block, which the code so far falls into unless it cannot be reached. */
void enter_block(struct translator *t, LLVMBasicBlockRef block);
/* Ends the block with a branch, under the instruction's guard. */
void jump_to(struct translator *t, LLVMBasicBlockRef target);
/* Floats and doubles keep their types in registers and in memory. Any other value is an integer. */
LLVMTypeRef stored_type(const struct translator *t, const struct ptx_type *type);

/* reals.c */

/* Whether -ftz would flush the subnormals of this type. */
bool needs_sparing(const struct translator *t, const struct ptx_type *type);
/* If `is_needed`, what is built between these two is out of the reach of -ftz. The first replaces up to three `values`
 * by what stands for them there, and returns the call that the second completes. */
LLVMValueRef begin_sparing(const struct translator *t, bool is_needed, LLVMTypeRef result, LLVMValueRef *values,
                           unsigned count);
LLVMValueRef end_sparing(const struct translator *t, LLVMValueRef call, LLVMValueRef result);
/* A double for f64, and a float for the narrower types. */
LLVMValueRef decode_real(const struct translator *t, const struct ptx_type *type, LLVMValueRef bits);
/* `rounding` is an enum cushim_rounding. */
LLVMValueRef encode_real(const struct translator *t, const struct ptx_type *type, LLVMValueRef real, int rounding);
LLVMValueRef flush_bits(const struct translator *t, const struct ptx_type *type, LLVMValueRef bits);
uint64_t infinity_bits(const struct ptx_type *type);
LLVMValueRef build_is_nan(const struct translator *t, LLVMValueRef real);
LLVMValueRef clamp_to_unit(const struct translator *t, LLVMValueRef real);
LLVMValueRef clamp_negative(const struct translator *t, LLVMValueRef real);
/* min and max, which prefer a number to a NaN. */
LLVMValueRef real_extreme(const struct translator *t, bool largest, LLVMValueRef a, LLVMValueRef b);

/* narrow.c */

/* Translates add, sub, mul or neg, unless it is not of the 16-bit reals that may be fused. */
bool translate_fusible_narrow(struct translator *t, LLVMOpcode opcode);

/* compare.c */

LLVMIntPredicate take_integer_comparison(struct translator *t, bool is_signed);

/* memory.c */

enum ptx_space take_space(struct translator *t);
/* Takes the memory order and scope, and returns `otherwise` if there is no order. */
LLVMAtomicOrdering take_ordering(struct translator *t, LLVMAtomicOrdering otherwise);
/* Takes the cache hints, and the policy that may be the last operand. Returns the number of other operands. */
unsigned take_cache_hints(struct translator *t);
LLVMValueRef read_address(struct translator *t, unsigned index, enum ptx_space space);
/* Between a pointer and the i64 that stands for it in a state space. pointers.c gives these their meaning. */
LLVMValueRef pointer_in_space(const struct translator *t, LLVMValueRef address, enum ptx_space space);
LLVMValueRef address_in_space(const struct translator *t, LLVMValueRef pointer, enum ptx_space space);

#endif
