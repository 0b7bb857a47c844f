/* ir.h: thin builders and queries that hide the length of LLVM-C calls. */
#ifndef CUSHIM_LOWER_IR_H
#define CUSHIM_LOWER_IR_H

#include "emu/lower/ir/support.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdint.h>

typedef LIST(LLVMValueRef) value_list;
typedef LIST(LLVMBasicBlockRef) block_list;

/* A module, a builder for it and the everyday types. */
struct ir {
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTypeRef void_type, i1, i8, i16, i32, i64, f32, f64, pointer;
};

struct ir ir_open(LLVMModuleRef module);

/* Spells an array and its length, for the functions below that take both. */
#define VALUES(...) (LLVMValueRef[]){__VA_ARGS__}, COUNT_OF(((LLVMValueRef[]){__VA_ARGS__}))
#define TYPES(...) (LLVMTypeRef[]){__VA_ARGS__}, COUNT_OF(((LLVMTypeRef[]){__VA_ARGS__}))

/* The same for a string. */
#define TEXT(text) text, strlen(text)

/* Queries */

const char *name_of(LLVMValueRef value);
/* The opcode of an instruction; 0 for any other value. */
LLVMOpcode opcode_of(LLVMValueRef value);
#define HAS_OPCODE(value, ...) has_any_opcode(value, (const LLVMOpcode[]){__VA_ARGS__, 0})
bool has_any_opcode(LLVMValueRef value, const LLVMOpcode *opcodes);
LLVMValueRef operand(LLVMValueRef value, unsigned index);
LLVMValueRef function_of(LLVMValueRef instruction);
/* Null unless it is an instruction with exactly one use. */
LLVMValueRef only_user(LLVMValueRef value);
LLVMValueRef first_after_phis(LLVMBasicBlockRef block);
/* The instruction before which a user needs its operand. */
LLVMValueRef point_of_use(LLVMValueRef user, unsigned index);
/* The function that a call or invoke names; null for an indirect call and for anything but a call. */
LLVMValueRef callee_of(LLVMValueRef value);
void set_callee(LLVMValueRef call, LLVMValueRef callee);
/* Whether a use is as what a call calls. */
bool is_callee(LLVMUseRef use);
bool is_call_to(LLVMValueRef value, const char *name_prefix);
#define CALLS_ANY(value, ...) calls_any(value, (const char *const[]){__VA_ARGS__, NULL})
bool calls_any(LLVMValueRef value, const char *const *name_prefixes);
/* A phi or a select. */
bool is_choice(LLVMValueRef value);
/* A real constant's value; NaN for anything else. */
double number_in(LLVMValueRef value);
/* What a call promises of a pointer that it passes; at least 1. */
uint64_t argument_alignment(LLVMValueRef call, unsigned index);
bool is_atomic(LLVMValueRef instruction);
bool is_volatile(LLVMValueRef instruction);
/* The pointer that a load, store or atomic goes through; null for any other instruction. */
LLVMValueRef address_of(LLVMValueRef instruction);
/* What a load reads or a store writes. */
LLVMTypeRef accessed_type(LLVMValueRef access);
/* Whether each object that a pointer may derive from, through offsets, phis and selects, passes a test. */
bool all_roots_are(LLVMValueRef pointer, bool (*test)(LLVMValueRef root));
bool has_kind(LLVMTypeRef type, LLVMTypeKind kind);
bool is_aggregate(LLVMTypeRef type);
/* An integer type's width; 0 for any other type. */
unsigned integer_bits(LLVMTypeRef type);
uint64_t size_of(const struct ir *ir, LLVMTypeRef type);

/* Declares `instruction` and gives it each of a function's in turn. None may be moved or deleted meanwhile. */
#define FOR_EACH_IN_FUNCTION(instruction, function)                                                                    \
    for (LLVMBasicBlockRef instruction##_block = LLVMGetFirstBasicBlock(function); instruction##_block;                \
         instruction##_block = LLVMGetNextBasicBlock(instruction##_block))                                             \
        for (LLVMValueRef instruction = LLVMGetFirstInstruction(instruction##_block); instruction;                     \
             (instruction) = LLVMGetNextInstruction(instruction))

/* Snapshots, so that the IR may change while they are walked. */
value_list defined_functions(LLVMModuleRef module);
value_list global_variables(LLVMModuleRef module);
value_list instructions_of(LLVMValueRef function);
value_list users_of(LLVMValueRef value);

/* Walks a snapshot, and frees it. */
#define FOR_EACH_OF(item, snapshot)                                                                                    \
    for (SCOPED value_list item##_all = (snapshot); item##_all.count; item##_all.count = 0)                            \
        FOR_EACH (item, item##_all)

/* Constants */

/* An integer of this type, or a vector of them. */
LLVMValueRef constant(LLVMTypeRef type, uint64_t value);
LLVMValueRef define_variable(const struct ir *ir, const char *name, LLVMValueRef value, LLVMLinkage linkage);
LLVMValueRef define_constant(const struct ir *ir, const char *name, LLVMValueRef value, LLVMLinkage linkage);
#define STRING_NAME "cushim.text"
LLVMValueRef constant_string(const struct ir *ir, const char *text);

/* Building, at the builder's position */

/* What is built next gets this instruction's place in the source. */
void take_line_of(const struct ir *ir, LLVMValueRef instruction);
void position_before(const struct ir *ir, LLVMValueRef instruction);
/* At the first place where an argument or an instruction may be used. */
void position_after(const struct ir *ir, LLVMValueRef value);
void position_at_end(const struct ir *ir, LLVMBasicBlockRef block);
/* Before the function's first instruction. */
void position_at_entry(const struct ir *ir, LLVMValueRef function);
/* A block at the end of the function that is being built. */
LLVMBasicBlockRef new_block(const struct ir *ir, const char *name);
/* An internal function, with the builder in its first block. */
LLVMValueRef begin_function(const struct ir *ir, const char *name, LLVMTypeRef result, LLVMTypeRef *parameters,
                            size_t count);

LLVMValueRef build_binary(const struct ir *ir, LLVMOpcode opcode, LLVMValueRef left, LLVMValueRef right);
LLVMValueRef build_with_constant(const struct ir *ir, LLVMOpcode opcode, LLVMValueRef left, uint64_t right);
LLVMValueRef build_compare(const struct ir *ir, LLVMIntPredicate predicate, LLVMValueRef left, LLVMValueRef right);
LLVMValueRef build_is_nonzero(const struct ir *ir, LLVMValueRef value);
LLVMValueRef build_select(const struct ir *ir, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no);
LLVMValueRef build_cast(const struct ir *ir, LLVMOpcode opcode, LLVMValueRef value, LLVMTypeRef type);
/* Zero-extends or truncates. */
LLVMValueRef build_resize(const struct ir *ir, LLVMValueRef value, LLVMTypeRef type);
LLVMValueRef build_load(const struct ir *ir, LLVMTypeRef type, LLVMValueRef address);
LLVMValueRef build_store(const struct ir *ir, LLVMValueRef value, LLVMValueRef address);
LLVMValueRef build_offset(const struct ir *ir, LLVMValueRef address, int64_t bytes);
LLVMValueRef build_element(const struct ir *ir, LLVMTypeRef type, LLVMValueRef array, LLVMValueRef index);
/* address + index * bytes */
LLVMValueRef build_scaled(const struct ir *ir, LLVMValueRef address, LLVMValueRef index, uint64_t bytes);
/* A stack variable of the function that is being built. */
LLVMValueRef build_variable(const struct ir *ir, LLVMTypeRef type);
LLVMValueRef build_buffer(const struct ir *ir, uint64_t bytes, unsigned alignment);
/* A copy of an instruction, with the same operands. */
LLVMValueRef build_copy(const struct ir *ir, LLVMValueRef instruction);
/* Declares the function if the module lacks it. */
LLVMValueRef build_call(const struct ir *ir, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                        size_t count);
/* An intrinsic that is overloaded on its first argument's type alone. */
LLVMValueRef build_intrinsic(const struct ir *ir, const char *name, LLVMValueRef *arguments, size_t count);
LLVMValueRef build_overloaded(const struct ir *ir, const char *name, LLVMTypeRef *overloads, size_t overload_count,
                              LLVMValueRef *arguments, size_t count);

/* Editing */

void replace_instruction(LLVMValueRef instruction, LLVMValueRef replacement);
void replace_global(LLVMValueRef variable, LLVMValueRef replacement);
void add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from);
void rename_value(LLVMValueRef value, const char *name);
/* Puts a new block on the edges from one block to another. */
LLVMBasicBlockRef split_edge(const struct ir *ir, LLVMBasicBlockRef from, LLVMBasicBlockRef to);
/* Splits an instruction's block after it. */
void end_block_at(const struct ir *ir, LLVMValueRef last);
void delete_body(LLVMValueRef function);
/* Gives a function of no result a body that only returns. */
void make_empty(const struct ir *ir, LLVMValueRef function);
/* Deletes the variable of this name, if there is one. */
void delete_global(const struct ir *ir, const char *name);
/* Keeps these through optimisation, in place of any that were kept before. */
void set_used_globals(const struct ir *ir, const value_list *globals);
bool has_local_linkage(LLVMValueRef global);

/* An instruction's metadata of one kind, as a tuple of constants or as a node to read. */
void set_metadata(LLVMValueRef instruction, const char *kind, LLVMValueRef *values, size_t count);
LLVMValueRef get_metadata(LLVMValueRef instruction, const char *kind);
void drop_metadata(LLVMValueRef instruction, const char *kind);
/* The text of a metadata string; "" for anything else. */
const char *metadata_text(LLVMValueRef value);

/* LLVM's number for an attribute; 0 for one that it knows only as a string. */
unsigned attribute_kind(const char *name);
/* Attributes of a function (LLVMAttributeFunctionIndex) or of its parameters (from 1). */
void add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name, uint64_t value);
void add_string_attribute(LLVMValueRef function, const char *name, const char *value);
void remove_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name);
LLVMAttributeRef find_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name);
/* The value of a function's string attribute, or null. */
char *attribute_text(LLVMValueRef function, const char *name);
/* Gives a call an attribute without a value; and looks for one of ours, on any value. */
void mark_call(LLVMValueRef call, const char *name);
bool has_mark(LLVMValueRef value, const char *name);
/* Always, or never. */
void set_inlining(LLVMValueRef function, bool is_inlined);

/* Visits each instruction with the builder before it. A result other than null replaces the instruction.
 * Returns whether any was replaced. */
typedef LLVMValueRef instruction_rewriter(const struct ir *ir, LLVMValueRef instruction, void *data);
bool rewrite_function(const struct ir *ir, LLVMValueRef function, instruction_rewriter *rewrite, void *data);
bool rewrite_module(const struct ir *ir, instruction_rewriter *rewrite, void *data);

/* Within one function, replaces each global that `replacements` maps, also inside constant expressions. The new values
 * must be instructions at the start of the entry block, and the builder must stand after them. */
void replace_globals_in(const struct ir *ir, const value_list *instructions, const struct map *replacements);
/* Adds the global variables that these instructions mention, each once. */
void find_globals_in(const value_list *instructions, value_list *globals);

#endif
