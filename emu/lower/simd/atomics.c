/* atomics.c: widen atomic operations.
 *
 * A block runs on one pthread, so atomics on its shared memory are plain operations. Lanes that all update one address
 * combine their values first, and do one atomic operation between them. */
#include "emu/lower/scalar/shared.h"
#include "emu/lower/simd/widen.h"

static const struct operation {
    LLVMAtomicRMWBinOp kind;
    LLVMOpcode opcode; /* 0 if it is an intrinsic */
    const char *intrinsic;
    int reduction; /* the enum cushim_reduction that combines lanes' values, or -1 */
} operations[] = {
    {LLVMAtomicRMWBinOpAdd, LLVMAdd, NULL, CUSHIM_REDUCE_ADD},
    {LLVMAtomicRMWBinOpSub, LLVMSub, NULL, CUSHIM_REDUCE_ADD},
    {LLVMAtomicRMWBinOpAnd, LLVMAnd, NULL, CUSHIM_REDUCE_AND},
    {LLVMAtomicRMWBinOpOr, LLVMOr, NULL, CUSHIM_REDUCE_OR},
    {LLVMAtomicRMWBinOpXor, LLVMXor, NULL, CUSHIM_REDUCE_XOR},
    {LLVMAtomicRMWBinOpMin, 0, "llvm.smin", CUSHIM_REDUCE_MIN},
    {LLVMAtomicRMWBinOpMax, 0, "llvm.smax", CUSHIM_REDUCE_MAX},
    {LLVMAtomicRMWBinOpUMin, 0, "llvm.umin", CUSHIM_REDUCE_UMIN},
    {LLVMAtomicRMWBinOpUMax, 0, "llvm.umax", CUSHIM_REDUCE_UMAX},
    {LLVMAtomicRMWBinOpFAdd, LLVMFAdd, NULL, -1},
};

static const struct operation *operation_of(LLVMValueRef atomic)
{
    if (opcode_of(atomic) == LLVMAtomicCmpXchg)
        return NULL;
    LLVMAtomicRMWBinOp kind = opcode_of(atomic) == LLVMCall ? LLVMAtomicRMWBinOpFAdd : LLVMGetAtomicRMWBinOp(atomic);
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (operations[i].kind == kind)
            return &operations[i];
    return NULL;
}

static LLVMValueRef update_plainly(const struct ir *ir, LLVMValueRef atomic, LLVMValueRef address, LLVMValueRef value)
{
    const struct operation *operation = operation_of(atomic);
    LLVMValueRef old = build_load(ir, LLVMTypeOf(value), address);
    build_store(ir,
                operation->opcode ? build_binary(ir, operation->opcode, old, value)
                                  : build_intrinsic(ir, operation->intrinsic, VALUES(old, value)),
                address);
    return old;
}

static LLVMValueRef update_in_lane(struct lane_loop *loop, LLVMValueRef atomic)
{
    LLVMValueRef address = in_lane(loop, operand(atomic, 0));
    return update_plainly(loop->w->ir, atomic, address, in_lane(loop, operand(atomic, 1)));
}

static LLVMValueRef update_once(struct widener *w, LLVMValueRef atomic)
{
    LLVMValueRef address = base_of(w, operand(atomic, 0), 0);
    LLVMValueRef value = build_reduction(w, operation_of(atomic)->reduction, vector_of(w, operand(atomic, 1)), w->mask);
    if (points_to_shared(operand(atomic, 0)))
        return update_plainly(w->ir, atomic, address, value);
    return build_like(w->ir, atomic, (LLVMValueRef[]){address, value}, NULL);
}

LLVMValueRef widen_lone_atomic(const struct widener *w, LLVMValueRef atomic)
{
    LLVMValueRef operands[] = {base_of(w, operand(atomic, 0), 0), base_of(w, operand(atomic, 1), 0)};
    if (operation_of(atomic) && points_to_shared(operand(atomic, 0)))
        return update_plainly(w->ir, atomic, operands[0], operands[1]);
    return build_like(w->ir, atomic, operands, NULL);
}

/* What each lane would have found, had they added their common value in turn. */
static LLVMValueRef build_old_values(struct widener *w, LLVMValueRef atomic, LLVMValueRef first)
{
    const struct ir *ir = w->ir;
    int64_t lower_lanes[LANES];
    for (unsigned lane = 0; lane < LANES; lane++)
        lower_lanes[lane] = (int64_t)truncated(UINT64_MAX, lane);
    LLVMValueRef before =
        build_binary(ir, LLVMAnd, build_splat(ir, w->mask, LANES), constant_vector(ir->i32, lower_lanes, LANES));
    LLVMValueRef rank =
        build_resize(ir, build_intrinsic(ir, "llvm.ctpop", VALUES(before)), wide_type(LLVMTypeOf(first)));
    return build_binary(ir, LLVMAdd, build_splat(ir, first, LANES),
                        build_binary(ir, LLVMMul, rank, vector_of(w, operand(atomic, 1))));
}

/* An atomic operation waits out its cache miss alone, so all the lanes' lines are asked for first. */
static LLVMValueRef prefetch_in_lane(struct lane_loop *loop, LLVMValueRef atomic)
{
    build_prefetch(loop->w->ir, in_lane(loop, operand(atomic, 0)), TO_WRITE_SOON);
    return NULL;
}

static LLVMValueRef add_reals(struct widener *w, LLVMValueRef atomic)
{
    const struct ir *ir = w->ir;
    LLVMValueRef values = vector_of(w, operand(atomic, 1));
    LLVMValueRef addresses = spill_vector(w, vector_of(w, operand(atomic, 0)), 0), results = spill_vector(w, values, 1);
    build_call(ir, LLVMTypeOf(atomic) == ir->f32 ? "cushim_atomic_add_floats" : "cushim_atomic_add_doubles",
               ir->void_type, VALUES(addresses, results, w->mask));
    LLVMValueRef olds = build_load(ir, LLVMTypeOf(values), results);
    LLVMSetAlignment(olds, BUFFER_ALIGNMENT);
    return olds;
}

LLVMValueRef widen_atomic(struct widener *w, LLVMValueRef atomic)
{
    const struct operation *operation = operation_of(atomic);
    bool is_hot = !w->version->geometry.is_compact;
    if (operation && operation->reduction >= 0 && is_uniform(shape_of(w->region, operand(atomic, 0)))) {
        if (!LLVMGetFirstUse(atomic)) {
            update_once(w, atomic);
            return NULL;
        }
        if (operation->opcode == LLVMAdd && is_uniform(shape_of(w->region, operand(atomic, 1))))
            return build_old_values(w, atomic, update_once(w, atomic));
    }
    if (operation && points_to_shared(operand(atomic, 0)))
        return for_each_lane(w, atomic, update_in_lane, is_hot);
    if (is_hot && shape_of(w->region, operand(atomic, 0)).level == VARYING && !points_to_shared(operand(atomic, 0)))
        for_each_lane(w, atomic, prefetch_in_lane, true);
    if (operation && operation->opcode == LLVMFAdd &&
        (opcode_of(atomic) == LLVMCall || LLVMTypeOf(atomic) == w->ir->f64))
        return add_reals(w, atomic);
    return for_each_lane(w, atomic, repeat_in_lane, false);
}

/* On x86 any locked instruction is a full fence, and unlike mfence it does not wait for prefetches. */
void widen_fence(const struct widener *w, LLVMValueRef fence)
{
    const struct ir *ir = w->ir;
    const LLVMAtomicOrdering total = LLVMAtomicOrderingSequentiallyConsistent;
    if (!starts_with(w->target->triple, "x86_64") || LLVMIsAtomicSingleThread(fence) ||
        LLVMGetOrdering(fence) != total) {
        build_like(ir, fence, NULL, NULL);
        return;
    }
    LLVMValueRef word = build_variable(ir, ir->i32);
    LLVMBuildFence(ir->builder, total, true, "");
    LLVMSetVolatile(LLVMBuildAtomicRMW(ir->builder, LLVMAtomicRMWBinOpXchg, word, constant(ir->i32, 0), total, false),
                    true);
    LLVMBuildFence(ir->builder, total, true, "");
}
