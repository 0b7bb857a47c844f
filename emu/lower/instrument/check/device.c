/* device.c: --check's calls in device code: before each access, and around each fence, barrier and warp primitive.
 *
 * Needs: calls inlined and scalars in registers, but nothing else optimised, so that each access that the source makes
 * is still there, at its line and under its own conditions. */
#include "emu/lower/instrument/check/instrument.h"
#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/offsets.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/passes.h"

#include <stdlib.h>
#include <string.h>

/* An access, and the address that its check returns. */
struct redirection {
    LLVMValueRef access, address;
};

struct checker {
    const struct ir *ir;
    const struct kernel *kernel; /* null in any other function */
    struct origins origins;
    struct taints taints;
    LIST(struct redirection) redirections;
};

static bool is_runtime_result(LLVMValueRef root)
{
    return is_call_to(root, "cushim_") && !has_trait(root, IS_PURE) && !is_call_to(root, "cushim_check_malloc");
}

/* Locating an origin may move the builder. */
static struct origin locate(struct checker *checker, LLVMValueRef instruction, LLVMValueRef pointer)
{
    struct origin origin = origin_of(&checker->origins, pointer);
    position_before(checker->ir, instruction);
    check_use(&checker->taints, instruction, origin.root);
    return origin;
}

/* A thread's own memory at a constant offset, such as a parameter or printf's arguments, needs no check. */
static bool is_plainly_safe(const struct checker *checker, LLVMValueRef pointer, uint64_t bytes)
{
    LLVMValueRef root = NULL;
    int64_t offset = 0;
    if (!find_constant_offset(checker->ir, pointer, &root, &offset))
        return all_roots_are(pointer, is_runtime_result);
    if (checker->kernel && LLVMIsAArgument(root))
        return true;
    return is_runtime_result(root) || (LLVMIsAAllocaInst(root) && offset >= 0 &&
                                       (uint64_t)offset + bytes <= size_of(checker->ir, LLVMGetAllocatedType(root)));
}

static bool seeds_swap(LLVMValueRef value, unsigned depth)
{
    for (LLVMUseRef use = LLVMGetFirstUse(value); use && depth; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (opcode_of(user) == LLVMAtomicCmpXchg && operand(user, 1) == value)
            return true;
        if ((opcode_of(user) == LLVMPHI || LLVMIsACastInst(user)) && seeds_swap(user, depth - 1))
            return true;
    }
    return false;
}

static uint32_t flags_of(LLVMValueRef access)
{
    enum { FARTHEST_SWAP = 5 };
    uint32_t flags = is_volatile(access) ? CUSHIM_ACCESS_VOLATILE : 0;
    if (is_atomic(access) || opcode_of(access) == LLVMCall)
        flags = CUSHIM_ACCESS_ATOMIC;
    if (opcode_of(access) == LLVMLoad)
        return flags | CUSHIM_ACCESS_READS | (seeds_swap(access, FARTHEST_SWAP) ? CUSHIM_ACCESS_SEEDS_SWAP : 0);
    bool only_writes =
        opcode_of(access) == LLVMStore || (opcode_of(access) == LLVMAtomicRMW && !LLVMGetFirstUse(access) &&
                                           LLVMGetAtomicRMWBinOp(access) == LLVMAtomicRMWBinOpXchg);
    return flags | CUSHIM_ACCESS_WRITES | (only_writes ? 0 : CUSHIM_ACCESS_READS);
}

static bool releases(LLVMValueRef access)
{
    if (!is_atomic(access) || opcode_of(access) == LLVMLoad)
        return false;
    bool is_swap = opcode_of(access) == LLVMAtomicCmpXchg;
    return (is_swap ? LLVMGetCmpXchgSuccessOrdering(access) : LLVMGetOrdering(access)) >= LLVMAtomicOrderingRelease;
}

/* What a store writes, as an i64; null if it is wider or an aggregate. */
static LLVMValueRef stored_bits(const struct ir *ir, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (has_kind(type, LLVMPointerTypeKind))
        return build_cast(ir, LLVMPtrToInt, value, ir->i64);
    if (type == ir->f32 || type == ir->f64)
        value = build_cast(ir, LLVMBitCast, value, type == ir->f32 ? ir->i32 : ir->i64);
    unsigned bits = integer_bits(LLVMTypeOf(value));
    return bits && bits <= 64 ? build_resize(ir, LLVMBuildFreeze(ir->builder, value, ""), ir->i64) : NULL;
}

static void note_flag(const struct ir *ir, LLVMValueRef access, LLVMValueRef pointer, uint32_t flags)
{
    if (!(flags & (CUSHIM_ACCESS_ATOMIC | CUSHIM_ACCESS_VOLATILE)))
        return;
    if (flags & CUSHIM_ACCESS_WRITES)
        build_call(ir, "cushim_check_publish", ir->void_type, VALUES(pointer));
    position_before(ir, LLVMGetNextInstruction(access));
    if (flags & CUSHIM_ACCESS_READS)
        build_call(ir, "cushim_check_observe", ir->void_type, VALUES(pointer));
}

/* A thread's own array needs only its bounds tested, which is done in place. */
static bool check_local(struct checker *checker, LLVMValueRef access, struct origin origin,
                        const struct access_facts *facts)
{
    const struct ir *ir = checker->ir;
    bool is_store = opcode_of(access) == LLVMStore;
    if (!LLVMIsAAllocaInst(origin.root) || (!is_store && opcode_of(access) != LLVMLoad) ||
        LLVMConstIntGetZExtValue(origin.extent) < facts->bytes)
        return false;
    LLVMValueRef pointer = address_of(access);
    LLVMValueRef offset = LLVMBuildPtrDiff2(ir->builder, ir->i8, pointer, origin.root, "");
    LLVMValueRef overruns =
        build_compare(ir, LLVMIntUGT, offset, build_with_constant(ir, LLVMSub, origin.extent, facts->bytes));
    build_call_if(ir, "cushim_check_overrun",
                  VALUES(overruns, build_sites(ir, access, facts, 1), pointer, origin.root, origin.extent));
    LLVMValueRef nowhere = build_variable(ir, LLVMArrayType2(ir->i8, facts->bytes));
    APPEND(&checker->redirections, (struct redirection){access, build_select(ir, overruns, nowhere, pointer)});
    return true;
}

static void check_access(struct checker *checker, LLVMValueRef access)
{
    const struct ir *ir = checker->ir;
    bool is_store = opcode_of(access) == LLVMStore, is_load = opcode_of(access) == LLVMLoad;
    LLVMValueRef pointer = operand(access, is_store), value = is_load ? access : operand(access, !is_store);
    struct access_facts facts = {.bytes = LLVMStoreSizeOfType(LLVMGetModuleDataLayout(ir->module), LLVMTypeOf(value)),
                                 .flags = flags_of(access)};
    if (is_plainly_safe(checker, pointer, facts.bytes))
        return;
    struct origin origin = locate(checker, access, pointer);
    facts.object = describe_root(origin.root);
    facts.alignment = is_load || is_store ? LLVMGetAlignment(access) : facts.bytes;
    if (check_local(checker, access, origin, &facts))
        return;
    if (!is_load && !is_store)
        check_use(&checker->taints, access, value);
    if (releases(access))
        build_call(ir, "cushim_check_fence", ir->void_type, VALUES(constant(ir->i32, 0)));

    LLVMValueRef bits = is_store ? stored_bits(ir, value) : NULL;
    facts.flags |= bits ? CUSHIM_ACCESS_HAS_VALUE : 0;
    LLVMValueRef arguments[] = {build_sites(ir, access, &facts, 1),
                                pointer,
                                origin.root,
                                origin.extent,
                                bits ? bits : constant(ir->i64, 0),
                                is_store ? taint_of(&checker->taints, value) : LLVMConstNull(ir->pointer)};
    LLVMTypeRef result = LLVMStructTypeInContext(ir->context, TYPES(ir->pointer, ir->pointer), false);
    LLVMValueRef checked = is_load ? build_call(ir, "cushim_check_read", result, arguments, COUNT_OF(arguments) - 2)
                                   : build_call(ir, "cushim_check_write", result, arguments, COUNT_OF(arguments));
    /* The load keeps its address until the taints have been followed, which compares addresses. */
    APPEND(&checker->redirections, (struct redirection){access, LLVMBuildExtractValue(ir->builder, checked, 0, "")});
    if (is_load && !is_aggregate(LLVMTypeOf(access)))
        set_taint(&checker->taints, access, LLVMBuildExtractValue(ir->builder, checked, 1, ""));
    note_flag(ir, access, pointer, facts.flags);
}

static struct access_facts facts_of_argument(LLVMValueRef call, unsigned index, struct origin origin, uint32_t flags)
{
    return (struct access_facts){describe_root(origin.root), 0, (uint32_t)argument_alignment(call, index), flags};
}

static void check_transfer(struct checker *checker, LLVMValueRef call)
{
    const struct ir *ir = checker->ir;
    bool is_fill = is_call_to(call, "llvm.memset");
    LLVMValueRef to = operand(call, 0), from = operand(call, 1), bytes = operand(call, 2);
    if (LLVMIsAConstantInt(bytes) && is_plainly_safe(checker, to, LLVMConstIntGetZExtValue(bytes)) &&
        (is_fill || is_plainly_safe(checker, from, LLVMConstIntGetZExtValue(bytes))))
        return;
    struct origin target = locate(checker, call, to), source = is_fill ? target : locate(checker, call, from);
    struct access_facts facts[] = {facts_of_argument(call, 0, target, CUSHIM_ACCESS_WRITES),
                                   facts_of_argument(call, !is_fill, source, CUSHIM_ACCESS_READS)};
    LLVMValueRef sites = build_sites(ir, call, facts, COUNT_OF(facts));
    bytes = build_resize(ir, bytes, ir->i64);
    if (is_fill)
        build_call(ir, "cushim_check_fill", ir->void_type,
                   VALUES(sites, to, target.root, target.extent, build_resize(ir, from, ir->i32), bytes));
    else
        build_call(ir, "cushim_check_copy", ir->void_type,
                   VALUES(sites, to, target.root, target.extent, from, source.root, source.extent, bytes));
    LLVMInstructionEraseFromParent(call);
}

static void check_meeting(struct checker *checker, LLVMValueRef call)
{
    const struct ir *ir = checker->ir;
    bool is_shuffle = primitive_of(call) == PRIMITIVE_WARP_SHUFFLE;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (!is_shuffle || i != 1)
            check_use(&checker->taints, call, operand(call, i));
    /* Named barriers may be reached from different places. */
    LLVMValueRef site = has_trait(call, NEEDS_FIBERS)
                            ? LLVMConstNull(ir->pointer)
                            : build_plain_site(ir, call, is_shuffle ? CUSHIM_SITE_IS_SHUFFLE : 0);
    build_call(ir, "cushim_check_meet", ir->void_type,
               VALUES(site, has_trait(call, IS_COLLECTIVE) ? operand(call, 0) : LLVMConstAllOnes(ir->i32),
                      is_shuffle ? taint_of(&checker->taints, operand(call, 1)) : LLVMConstNull(ir->pointer)));
    position_before(ir, LLVMGetNextInstruction(call));
    if (is_shuffle)
        set_taint(&checker->taints, call, build_call(ir, "cushim_check_shuffled", ir->pointer, NULL, 0));
}

/* The runtime's own barriers order memory as a fence and a flag do. */
static void order_around(const struct ir *ir, LLVMValueRef call)
{
    bool has_object = LLVMGetNumArgOperands(call) && LLVMTypeOf(operand(call, 0)) == ir->pointer;
    LLVMValueRef flag = has_object ? operand(call, 0) : LLVMConstNull(ir->pointer);
    build_call(ir, "cushim_check_fence", ir->void_type, VALUES(constant(ir->i32, has_object)));
    build_call(ir, "cushim_check_publish", ir->void_type, VALUES(flag));
    position_before(ir, LLVMGetNextInstruction(call));
    build_call(ir, "cushim_check_observe", ir->void_type, VALUES(flag));
}

static void check_call(struct checker *checker, LLVMValueRef call)
{
    enum primitive primitive = primitive_of(call);
    if (is_call_to(call, "llvm.memcpy") || is_call_to(call, "llvm.memmove") || is_call_to(call, "llvm.memset"))
        check_transfer(checker, call);
    else if (primitive == PRIMITIVE_ATOMIC_ADD_FLOAT)
        check_access(checker, call);
    else if (has_trait(call, IS_BARRIER | IS_COLLECTIVE) || primitive == PRIMITIVE_NAMED_BARRIER)
        check_meeting(checker, call);
    else if (primitive == PRIMITIVE_GRID_BARRIER || is_call_to(call, "cushim_mbarrier"))
        order_around(checker->ir, call);
    else if (!calls_device_code(call))
        follow_taints(&checker->taints, call);
}

static LLVMValueRef check_heap_call(const struct ir *ir, LLVMValueRef call, void *data)
{
    (void)data;
    bool allocates = is_call_to(call, "cushim_device_malloc");
    if (!allocates && !is_call_to(call, "cushim_device_free"))
        return NULL;
    return build_call(ir, allocates ? "cushim_check_malloc" : "cushim_check_free", LLVMTypeOf(call),
                      VALUES(operand(call, 0), build_plain_site(ir, call, 0)));
}

static void check_instruction(struct checker *checker, LLVMValueRef instruction)
{
    const struct ir *ir = checker->ir;
    if (get_metadata(instruction, "nosanitize")) /* a counter of --coverage */
        return;
    position_before(ir, instruction);
    if (address_of(instruction))
        check_access(checker, instruction);
    else if (opcode_of(instruction) == LLVMCall)
        check_call(checker, instruction);
    else if (opcode_of(instruction) == LLVMFence)
        build_call(ir, "cushim_check_fence", ir->void_type,
                   VALUES(constant(ir->i32, LLVMIsAtomicSingleThread(instruction))));
    else
        follow_taints(&checker->taints, instruction);
}

static void check_function(const struct unit *unit, LLVMValueRef function)
{
    const struct ir *ir = &unit->device;
    struct checker checker = {ir, kernel_of(unit, function), .origins = {.ir = ir}, .taints = {.ir = ir}};
    rewrite_function(ir, function, check_heap_call, NULL);

    struct cfg cfg = build_cfg(function);
    value_list instructions = {0};
    FOR_EACH (node, cfg.nodes)
        FOR_EACH_INSTRUCTION (instruction, node->block)
            APPEND(&instructions, instruction);
    FOR_EACH (instruction, instructions)
        check_instruction(&checker, instruction);
    connect_taint_phis(&checker.taints);
    FOR_EACH (redirection, checker.redirections) {
        LLVMSetOperand(redirection.access, opcode_of(redirection.access) == LLVMStore, redirection.address);
        /* After a report of misalignment the access must still work. */
        if (address_of(redirection.access) && !is_atomic(redirection.access))
            LLVMSetAlignment(redirection.access, 1);
    }
    free(instructions.items);
    free_cfg(&cfg);
}

void instrument_device(struct unit *unit)
{
    value_list functions = defined_functions(unit->device.module);
    /* The library's slow paths only compute. */
    FOR_EACH (function, functions)
        if (starts_with(name_of(function), DEVICE_PREFIX))
            check_function(unit, function);
}

/* LLVM would delete an access that plainly overruns a local array, unless the array escapes to some call. */
static LLVMValueRef keep_overrun(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    (void)data;
    LLVMValueRef root = NULL;
    int64_t offset = 0;
    if (address_of(instruction) && find_constant_offset(ir, address_of(instruction), &root, &offset) &&
        LLVMIsAAllocaInst(root) && (uint64_t)offset >= size_of(ir, LLVMGetAllocatedType(root)))
        build_call(ir, "cushim_check_observe", ir->void_type, VALUES(root));
    return NULL;
}

void keep_constant_overruns(struct unit *unit)
{
    rewrite_module(&unit->device, keep_overrun, NULL);
}

/* Only now, since their branches would have kept products from their sums. */
void finish_instrumenting(struct unit *unit)
{
    inline_conditional_calls(&unit->target, unit->device.module);
}

void start_checker(const struct unit *unit)
{
    const struct ir *ir = &unit->device;
    value_list globals = global_variables(ir->module), spans = {0};
    FOR_EACH (global, globals)
        if (LLVMIsGlobalConstant(global) && !LLVMIsDeclaration(global) && starts_with(name_of(global), DEVICE_PREFIX))
            APPEND(&spans, LLVMConstStructInContext(
                               ir->context,
                               VALUES(global, constant(ir->i64, size_of(ir, LLVMGlobalGetValueType(global)))), false));
    LLVMValueRef table = LLVMConstNull(ir->pointer);
    if (spans.count) {
        LLVMValueRef array = LLVMConstArray2(LLVMTypeOf(spans.items[0]), spans.items, spans.count);
        table = LLVMAddGlobal(ir->module, LLVMTypeOf(array), "cushim.constants");
        LLVMSetInitializer(table, array);
        LLVMSetLinkage(table, LLVMPrivateLinkage);
    }
    build_call(ir, "cushim_check_start", ir->void_type, VALUES(table, constant(ir->i64, spans.count)));
}
