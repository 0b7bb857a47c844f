/* primitives.h: recognising and calling the functions of primitives.def. */
#ifndef CUSHIM_LOWER_PRIMITIVES_H
#define CUSHIM_LOWER_PRIMITIVES_H

#include "emu/abi/abi.h"
#include "emu/lower/ir/ir.h"

enum primitive {
    NOT_PRIMITIVE,
#define PRIMITIVE(id, name, traits) PRIMITIVE_##id,
#include "emu/lower/ir/primitives.def"
#undef PRIMITIVE
};

enum primitive_trait {
    IS_PURE = 1,           /* a thread gets the same result wherever it asks */
    WAITS = 2,             /* on fibers, other threads may run meanwhile */
    IS_BARRIER = 4,        /* of the whole block */
    IS_COLLECTIVE = 8,     /* of the lanes that its first argument names */
    IS_NAMED_BARRIER = 16, /* a collective after which the warp arrives as one */
    HAS_SITE = 32,         /* the core may report its line, as it may that of any which waits */
};

/* Whether to emit the event, and then what cushim_emit_lane takes. */
enum event_argument {
    EVENT_CONDITION,
    EVENT_SITE,
    EVENT_ADDRESS,
    EVENT_ROOT,
    EVENT_EXTENT,
    EVENT_VALUE,
    EVENT_OPERAND,
    EVENT_ARGUMENTS
};

/* Metadata on a spin that is likely to wait for its own block, and on the yield that it becomes. */
#define WITHIN_BLOCK "cushim.within_block"

enum barrier_argument { BARRIER_MASK, BARRIER_ID, BARRIER_THREADS, BARRIER_VOTE };

/* The primitive that a value calls. */
enum primitive primitive_of(LLVMValueRef value);
bool has_trait(LLVMValueRef value, unsigned traits);
/* What a call with the trait IS_COLLECTIVE does. */
enum cushim_operation collective_operation(LLVMValueRef call);
/* A primitive's argument that is a constant by contract. */
unsigned constant_argument(LLVMValueRef call, unsigned index);

LLVMValueRef build_primitive(const struct ir *ir, enum primitive primitive, LLVMTypeRef result, LLVMValueRef *arguments,
                             size_t count);
LLVMValueRef build_read_register(const struct ir *ir, enum cushim_register which);

/* Tells LLVM's optimiser what it may and may not do with each primitive that the module declares. */
void describe_primitives(const struct ir *ir);

#endif
