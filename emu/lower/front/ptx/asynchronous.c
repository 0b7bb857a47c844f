/* asynchronous.c: cp.async and mbarrier. A copy is done at once, which is one of the orders that the GPU allows. */
#include "emu/lower/front/ptx/translator.h"

enum { LARGEST_COPY = 16, WORD_BYTES = 4 };

/* Its bytes pass through no register, so a warp's copies are not sorted into vectors. `read` may be below `bytes`, and
 * the rest are then zeros. */
static void build_copy_to_shared(const struct translator *t, LLVMValueRef to, LLVMValueRef from, uint64_t bytes,
                                 LLVMValueRef read)
{
    const struct ir *ir = t->ir;
    LLVMValueRef all = constant(ir->i32, bytes);
    unsigned alignment = bytes & -bytes;
    LLVMBasicBlockRef done = new_block(ir, "copied");

    LLVMBasicBlockRef is_short = begin_guard(t, build_compare(ir, LLVMIntUGE, read, all));
    LLVMBuildMemCpy(ir->builder, to, alignment, from, alignment, all);
    LLVMBuildBr(ir->builder, done);

    position_at_end(ir, is_short);
    LLVMBuildMemSet(ir->builder, to, constant(ir->i8, 0), all, alignment);
    LLVMBasicBlockRef after = begin_guard(t, build_is_nonzero(ir, read));
    LLVMBuildMemCpy(ir->builder, to, 1, from, 1, read);
    end_guard(t, after);
    end_guard(t, done);
}

/* The optional operand is a count of bytes to read, or a predicate that says to read none. */
static LLVMValueRef bytes_to_read(struct translator *t, LLVMValueRef all)
{
    const struct term *term = take_operand(t, 3);
    if (term->kind == TERM_NAME && width_of_name(t, term) == 1)
        return build_select(t->ir, read_term(t, term, &ptx_pred), constant(t->ir->i32, 0), all);
    return read_term(t, term, &ptx_u32);
}

void translate_cp_async(struct translator *t)
{
    require_choice(t, "ca cg");
    bool may_be_short = take_cache_hints(t) > 3;
    LLVMValueRef to = read_address(t, 0, take_space(t)), from = read_address(t, 1, take_space(t));
    const struct term *size = take_operand(t, 2);
    if (size->kind != TERM_INTEGER || !size->number || size->number > LARGEST_COPY || size->number % WORD_BYTES)
        reject(t->site, "cp.async copies a constant 4, 8 or 16 bytes");
    LLVMValueRef all = constant(t->ir->i32, size->number);
    build_copy_to_shared(t, to, from, size->number, may_be_short ? bytes_to_read(t, all) : all);
}

static LLVMValueRef read_barrier(struct translator *t, unsigned index)
{
    take_type(t);
    take_ordering(t, LLVMAtomicOrderingNotAtomic);
    return read_address(t, index, take_space(t));
}

static void expect_bytes(const struct ir *ir, LLVMValueRef barrier, LLVMValueRef bytes)
{
    build_call(ir, "cushim_mbarrier_expect", ir->void_type, VALUES(barrier, bytes));
}

static LLVMValueRef arrive(const struct ir *ir, LLVMValueRef barrier, LLVMValueRef count, bool drops)
{
    return build_call(ir, "cushim_mbarrier_arrive", ir->i64, VALUES(barrier, count, constant(ir->i32, drops)));
}

void translate_cp_async_bulk(struct translator *t)
{
    const struct ir *ir = t->ir;
    bool signals = require_choice(t, "bulk_group mbarrier::complete_tx::bytes");
    take_cache_hints(t);
    /* The destination's space comes first, and only a copy into shared memory signals. */
    enum ptx_space shared = take_space(t), other = take_space(t);
    LLVMValueRef to = read_address(t, 0, signals ? shared : other), from = read_address(t, 1, signals ? other : shared);
    LLVMValueRef bytes = read_source(t, 2, &ptx_u32);
    LLVMBuildMemCpy(ir->builder, to, 1, from, 1, bytes);
    if (signals)
        expect_bytes(ir, read_address(t, 3, SPACE_SHARED), LLVMBuildNeg(ir->builder, bytes, ""));
}

/* Without .noinc it first adds the arrival that it makes. */
void translate_cp_async_arrive(struct translator *t)
{
    LLVMValueRef barrier = read_barrier(t, 0);
    if (take_modifier(t, "noinc"))
        arrive(t->ir, barrier, constant(t->ir->i32, 1), false);
}

void translate_mbarrier_init(struct translator *t)
{
    LLVMValueRef barrier = read_barrier(t, 0), count = read_source(t, 1, &ptx_u32);
    build_call(t->ir, "cushim_mbarrier_init", t->ir->void_type, VALUES(barrier, count));
}

void translate_mbarrier_arrive(struct translator *t)
{
    LLVMValueRef barrier = read_barrier(t, 1), count = constant(t->ir->i32, 1);
    take_modifier(t, "noComplete");
    if (take_modifier(t, "expect_tx"))
        expect_bytes(t->ir, barrier, read_source(t, 2, &ptx_u32));
    else if (has_operand(t, 2))
        count = read_source(t, 2, &ptx_u32);
    write_result(t, &ptx_b64, arrive(t->ir, barrier, count, t->variant));
}

void translate_mbarrier_transaction(struct translator *t)
{
    LLVMValueRef barrier = read_barrier(t, 0), bytes = read_source(t, 1, &ptx_u32);
    expect_bytes(t->ir, barrier, t->variant ? bytes : LLVMBuildNeg(t->ir->builder, bytes, ""));
}

void translate_mbarrier_wait(struct translator *t)
{
    const struct ir *ir = t->ir;
    LLVMValueRef barrier = read_barrier(t, 1);
    take_modifier(t, "parity");
    LLVMValueRef parity = read_source(t, 2, &ptx_u32);
    if (t->variant && has_operand(t, 3))
        take_operand(t, 3);
    LLVMValueRef passed = build_call(ir, "cushim_mbarrier_has_passed", ir->i32, VALUES(barrier, parity));
    write_result(t, &ptx_pred, build_is_nonzero(ir, passed));
}

void translate_mbarrier_pending(struct translator *t)
{
    take_type(t);
    LLVMValueRef state = read_source(t, 1, &ptx_b64);
    write_result(t, &ptx_u32, build_call(t->ir, "cushim_mbarrier_pending", t->ir->i32, VALUES(state)));
}
