/* atomic.c: atom, red and fences. Every scope is the whole system's. */
#include "emu/include/cushim/math_library.h"
#include "emu/lower/front/ptx/translator.h"

enum operation { ADD, MIN, MAX, AND, OR, XOR, INC, DEC, EXCH, CAS };

struct atomic {
    const struct ptx_type *type;
    enum operation operation;
    LLVMAtomicOrdering ordering;
};

/* Returns the old value and whether it was the expected one, as a pair. */
static LLVMValueRef compare_exchange(const struct translator *t, const struct atomic *atomic, LLVMValueRef address,
                                     LLVMValueRef expected, LLVMValueRef value)
{
    bool acquires =
        atomic->ordering == LLVMAtomicOrderingAcquire || atomic->ordering == LLVMAtomicOrderingAcquireRelease;
    return LLVMBuildAtomicCmpXchg(t->ir->builder, address, expected, value, atomic->ordering,
                                  acquires ? LLVMAtomicOrderingAcquire : LLVMAtomicOrderingMonotonic, false);
}

static LLVMValueRef combine_halves(const struct translator *t, const struct atomic *atomic, LLVMValueRef old,
                                   LLVMValueRef value)
{
    const struct ptx_type *half = atomic->type->element;
    LLVMValueRef results[2];
    for (unsigned i = 0; i < elements_in(atomic->type); i++) {
        LLVMValueRef bits[] = {extract_part(t, old, 16, i), extract_part(t, value, 16, i)};
        LLVMValueRef call = begin_sparing(t, needs_sparing(t, half), t->ir->i16, bits, COUNT_OF(bits));
        LLVMValueRef a = decode_real(t, half, bits[0]), b = decode_real(t, half, bits[1]);
        LLVMValueRef real = atomic->operation == ADD ? build_binary(t->ir, LLVMFAdd, a, b)
                                                     : real_extreme(t, atomic->operation == MAX, a, b);
        results[i] = end_sparing(t, call, encode_real(t, half, real, CUSHIM_ROUND_NEAREST));
    }
    return pack_parts(t, results, elements_in(atomic->type));
}

static LLVMValueRef update_halves(const struct translator *t, const struct atomic *atomic, LLVMValueRef address,
                                  LLVMValueRef value)
{
    const struct ir *ir = t->ir;
    LLVMValueRef first = build_load(ir, LLVMTypeOf(value), address);
    LLVMSetOrdering(first, LLVMAtomicOrderingMonotonic);
    LLVMBasicBlockRef from[] = {LLVMGetInsertBlock(ir->builder), new_block(ir, "retry")}, done = new_block(ir, "done");
    end_guard(t, from[1]);
    LLVMValueRef old = LLVMBuildPhi(ir->builder, LLVMTypeOf(value), "");
    LLVMValueRef outcome = compare_exchange(t, atomic, address, old, combine_halves(t, atomic, old, value));
    LLVMValueRef found[] = {first, LLVMBuildExtractValue(ir->builder, outcome, 0, "")};
    LLVMAddIncoming(old, found, from, 2);
    LLVMBuildCondBr(ir->builder, LLVMBuildExtractValue(ir->builder, outcome, 1, ""), done, from[1]);
    position_at_end(ir, done);
    return old;
}

static LLVMValueRef update_real(const struct translator *t, const struct atomic *atomic, LLVMValueRef address,
                                LLVMValueRef value)
{
    const struct ptx_type *type = atomic->type;
    if (type->element->bits == 16 && atomic->operation <= MAX)
        return update_halves(t, atomic, address, value);
    if (atomic->operation != ADD || (type != &ptx_f32 && type != &ptx_f64))
        reject_instruction(t);
    /* A float addition becomes a primitive, which has no order of its own. */
    bool is_ordered = atomic->ordering != LLVMAtomicOrderingMonotonic;
    if (is_ordered)
        LLVMBuildFence(t->ir->builder, atomic->ordering, false, "");
    value = decode_real(t, type, value);
    LLVMValueRef old = type == &ptx_f32
                           ? build_primitive(t->ir, PRIMITIVE_ATOMIC_ADD_FLOAT, t->ir->f32, VALUES(address, value))
                           : LLVMBuildAtomicRMW(t->ir->builder, LLVMAtomicRMWBinOpFAdd, address, value,
                                                LLVMAtomicOrderingMonotonic, false);
    if (is_ordered)
        LLVMBuildFence(t->ir->builder, atomic->ordering, false, "");
    return encode_real(t, type, old, CUSHIM_ROUND_NEAREST);
}

static LLVMValueRef on_stack(const struct ir *ir, LLVMValueRef value)
{
    LLVMValueRef variable = build_variable(ir, LLVMTypeOf(value));
    build_store(ir, value, variable);
    return variable;
}

static LLVMValueRef update_wide(struct translator *t, const struct atomic *atomic, LLVMValueRef address,
                                LLVMValueRef value)
{
    const struct ir *ir = t->ir;
    LLVMValueRef old = on_stack(ir, value);
    if (atomic->operation == EXCH)
        build_call(ir, "cushim_atomic_exchange_128", ir->void_type, VALUES(address, old));
    else if (atomic->operation == CAS)
        build_call(ir, "cushim_atomic_compare_exchange_128", ir->void_type,
                   VALUES(address, old, on_stack(ir, read_source(t, 3, atomic->type))));
    else
        reject_instruction(t);
    return build_load(ir, LLVMTypeOf(value), old);
}

static LLVMValueRef update(struct translator *t, const struct atomic *atomic, LLVMValueRef address, LLVMValueRef value)
{
    static const LLVMAtomicRMWBinOp operations[] = {
        [ADD] = LLVMAtomicRMWBinOpAdd,      [MIN] = LLVMAtomicRMWBinOpUMin,     [MAX] = LLVMAtomicRMWBinOpUMax,
        [AND] = LLVMAtomicRMWBinOpAnd,      [OR] = LLVMAtomicRMWBinOpOr,        [XOR] = LLVMAtomicRMWBinOpXor,
        [INC] = LLVMAtomicRMWBinOpUIncWrap, [DEC] = LLVMAtomicRMWBinOpUDecWrap, [EXCH] = LLVMAtomicRMWBinOpXchg,
    };
    if (atomic->type->kind == KIND_REAL)
        return update_real(t, atomic, address, value);
    if (atomic->type->bits == 128)
        return update_wide(t, atomic, address, value);
    if (atomic->operation == CAS) {
        LLVMValueRef outcome = compare_exchange(t, atomic, address, value, read_source(t, 3, atomic->type));
        return LLVMBuildExtractValue(t->ir->builder, outcome, 0, "");
    }
    LLVMAtomicRMWBinOp operation = operations[atomic->operation];
    if (atomic->type->kind == KIND_SIGNED && (atomic->operation == MIN || atomic->operation == MAX))
        operation = atomic->operation == MIN ? LLVMAtomicRMWBinOpMin : LLVMAtomicRMWBinOpMax;
    return LLVMBuildAtomicRMW(t->ir->builder, operation, address, value, atomic->ordering, false);
}

/* Each element of a vector is an atomic of its own. */
void translate_atomic(struct translator *t)
{
    bool has_result = t->variant;
    struct atomic atomic = {.type = take_type(t), .ordering = take_ordering(t, LLVMAtomicOrderingMonotonic)};
    atomic.operation = require_choice(t, "add min max and or xor inc dec exch cas");
    if (atomic.type->bits < 16)
        reject_instruction(t);
    take_modifier(t, "noftz");
    take_cache_hints(t);
    unsigned count = take_vector_length(t);
    LLVMValueRef address = read_address(t, has_result, take_space(t)), values[MAX_VECTOR];
    read_sources(t, has_result + 1, atomic.type, values, count);
    for (unsigned i = 0; i < count; i++)
        values[i] = update(t, &atomic, build_offset(t->ir, address, (int64_t)i * atomic.type->bits / 8), values[i]);
    if (has_result)
        write_results(t, atomic.type, values, count);
}

/* A block never leaves its pthread, so within one only the compiler needs telling. */
void translate_fence(struct translator *t)
{
    bool within_block = require_choice(t, "cta cluster gl gpu sys") == 0;
    bool is_total = take_modifier(t, "sc") || starts_with(t->statement->mnemonic, "membar");
    take_choice(t, "acq_rel acquire release");
    take_prefixed(t, "sync_restrict::");
    LLVMAtomicOrdering ordering =
        is_total ? LLVMAtomicOrderingSequentiallyConsistent : LLVMAtomicOrderingAcquireRelease;
    LLVMBuildFence(t->ir->builder, ordering, within_block, "");
}
