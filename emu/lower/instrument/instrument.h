/* instrument.h: the parts of the pass that makes device code emit the events of abi/events.h. */
#ifndef CUSHIM_LOWER_INSTRUMENT_H
#define CUSHIM_LOWER_INSTRUMENT_H

#include "emu/lower/instrument/accesses.h"
#include "emu/lower/ir/unit.h"

/* An operand that is to be what a reader leaves in an event. */
struct redirection {
    LLVMValueRef instruction;
    unsigned index;
    LLVMValueRef value;
};

/* The work on one function. */
struct instrumenter {
    const struct ir *ir;
    const struct kernel *kernel; /* null in any other function */
    uint32_t sites;              /* so far */
    struct map origins, taints;  /* by pointer, and by value */
    value_list tainted_phis;
    LIST(struct redirection) redirections;
};

/* sites.c. What an event holds for a thread; null for what it leaves unset. */
struct event {
    LLVMValueRef condition; /* or null for always. The answer to an event with a condition is not used. */
    LLVMValueRef address, root, extent, value, operand;
};

enum answer { ANSWER_ADDRESS, ANSWER_OPERAND };

/* A copy of `site` in the module, at the user's line of an instruction. */
LLVMValueRef build_site(const struct ir *ir, LLVMValueRef instruction, struct cushim_site site);
/* At the builder. Returns a struct of the answers. */
LLVMValueRef build_event(struct instrumenter *in, LLVMValueRef instruction, struct cushim_site site,
                         struct event event);
LLVMValueRef build_answer(const struct ir *ir, LLVMValueRef event, enum answer answer);
/* A scalar as an i64; null for null, and for what is wider or an aggregate. */
LLVMValueRef build_bits(const struct ir *ir, LLVMValueRef value);

/* origins.c: the object that a pointer came from. */
struct origin {
    LLVMValueRef root, extent;
};

/* May move the builder. */
struct origin origin_of(struct instrumenter *in, LLVMValueRef pointer);
/* How a report calls a variable or local array; null for any other root. */
const char *describe_root(LLVMValueRef root);

/* taints.c: which values nobody computed. */
LLVMValueRef taint_of(const struct instrumenter *in, LLVMValueRef value);
void set_taint(struct instrumenter *in, LLVMValueRef value, LLVMValueRef taint);
/* With the builder before the instruction: passes taints on if it only moves values, else checks those that it uses. */
void follow_taints(struct instrumenter *in, LLVMValueRef instruction);
void check_use(struct instrumenter *in, LLVMValueRef instruction, LLVMValueRef value);
/* Once the whole function has been followed. */
void connect_taint_phis(struct instrumenter *in);

/* types.c: what the source declared memory to hold. */
typedef LIST(struct cushim_field) field_list;

/* The runs of equal type, padding included, that make up a type. With very many, only the first. */
field_list fields_of_type(const struct ir *ir, LLVMTypeRef type);
/* The same for what is accessed; none if the IR does not show it, or if they are very many. */
field_list fields_of_access(const struct ir *ir, const struct memory_access *access);

/* twin.c: emits the event of an instruction that rounds, and replaces the instruction. */
void report_rounding(struct instrumenter *in, LLVMValueRef instruction);

#endif
