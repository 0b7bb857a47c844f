/* events.c: make device code emit an event at each access, and at what else a reader needs to see.
 *
 * For the checker, an access goes where its event's answer says, so that a bad one does no harm:
 *
 *     y = a[i] + 1;        address, taint = event(ACCESS, &a[i], root a);
 *                          x = *address;
 *                          if (taint) event(USE, taint);
 *                          y = x + 1;
 *
 * and fences, barriers and collectives have events too. A twin leaves its accesses as they are, but says their types,
 * and has an event for each rounding.
 *
 * Needs: calls inlined and scalars in registers, but nothing else optimised, so that each access that the source makes
 * is still there, at its line and under its own conditions. For a twin, structs not yet taken apart either. */
#include "emu/lower/instrument/instrument.h"
#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/cfg.h"
#include "emu/lower/ir/offsets.h"
#include "emu/lower/ir/place.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/passes.h"

/* What every reader gets of an access */

static struct cushim_site site_of_access(const struct ir *ir, const struct memory_access *access)
{
    struct cushim_site site = {.kind = CUSHIM_EVENT_ACCESS, .action = access->action, .flags = access->flags};
    if (access->length) {
        site.alignment = (uint32_t)argument_alignment(access->instruction, access->index);
        return site;
    }
    site.bytes = LLVMStoreSizeOfType(LLVMGetModuleDataLayout(ir->module), access->type);
    site.alignment = access->action <= CUSHIM_ACTION_STORE ? LLVMGetAlignment(access->instruction) : site.bytes;
    return site;
}

static struct event event_of_access(const struct ir *ir, const struct memory_access *access)
{
    LLVMValueRef operand = build_bits(ir, access->length ? access->length : access->expected);
    return (struct event){
        .address = LLVMBuildPointerCast(ir->builder, access->address, ir->pointer, ""),
        .value = build_bits(ir, access->value),
        .operand = operand ? operand : constant(ir->i64, 0),
    };
}

/* For a twin */

/* An event for a local variable would keep it out of registers. */
static bool is_local(LLVMValueRef pointer)
{
    while (opcode_of(pointer) == LLVMGetElementPtr || opcode_of(pointer) == LLVMAddrSpaceCast)
        pointer = operand(pointer, 0);
    return LLVMIsAAllocaInst(pointer);
}

static void instrument_for_twin(struct instrumenter *in, LLVMValueRef instruction, const struct memory_access *accesses,
                                size_t count)
{
    for (size_t i = count; i-- > 0;) {
        const struct memory_access *access = &accesses[i];
        if (is_local(access->address))
            continue;
        struct cushim_site site = site_of_access(in->ir, access);
        SCOPED field_list fields = fields_of_access(in->ir, access);
        site.fields = fields.items;
        site.field_count = fields.count;
        struct event event = event_of_access(in->ir, access);
        event.value = event.value ? event.value : constant(in->ir->i64, 0);
        build_event(in, instruction, site, event);
    }
    /* The block may be from the program's own device heap. */
    if (is_call_to(instruction, "cushim_device_free"))
        LLVMSetOperand(instruction, 0, LLVMConstNull(in->ir->pointer));
    report_rounding(in, instruction);
}

/* For the checker */

static bool is_runtime_result(LLVMValueRef root)
{
    return is_call_to(root, "cushim_") && !has_trait(root, IS_PURE) && !is_call_to(root, "cushim_check_malloc");
}

/* A thread's own memory at a constant offset, such as a parameter or printf's arguments, needs no check. */
static bool is_plainly_safe(const struct instrumenter *in, const struct memory_access *access)
{
    if (access->length && !LLVMIsAConstantInt(access->length))
        return false;
    uint64_t bytes = access->length ? LLVMConstIntGetZExtValue(access->length) : site_of_access(in->ir, access).bytes;
    LLVMValueRef root = NULL;
    int64_t offset = 0;
    if (!find_constant_offset(in->ir, access->address, &root, &offset))
        return all_roots_are(access->address, is_runtime_result);
    if (in->kernel && LLVMIsAArgument(root))
        return true;
    return is_runtime_result(root) || (LLVMIsAAllocaInst(root) && offset >= 0 &&
                                       (uint64_t)offset + bytes <= size_of(in->ir, LLVMGetAllocatedType(root)));
}

/* An access's event, with the object that its pointer came from. Leaves the builder before the access. */
static struct event locate(struct instrumenter *in, const struct memory_access *access, struct cushim_site *site)
{
    struct origin origin = origin_of(in, access->address);
    position_before(in->ir, access->instruction);
    check_use(in, access->instruction, origin.root);
    *site = site_of_access(in->ir, access);
    site->object = describe_root(origin.root);
    struct event event = event_of_access(in->ir, access);
    event.root = origin.root;
    event.extent = origin.extent;
    return event;
}

/* The access keeps its address until the taints have been followed, which compares addresses. */
static void redirect(struct instrumenter *in, const struct memory_access *access, LLVMValueRef address)
{
    APPEND(&in->redirections, (struct redirection){access->instruction, access->index, address});
}

/* A thread's own array needs only its bounds tested, which is done in place. */
static bool check_local(struct instrumenter *in, const struct memory_access *access, struct cushim_site site,
                        struct event event)
{
    const struct ir *ir = in->ir;
    if (!LLVMIsAAllocaInst(event.root) || access->action > CUSHIM_ACTION_STORE ||
        LLVMConstIntGetZExtValue(event.extent) < site.bytes)
        return false;
    LLVMValueRef offset = LLVMBuildPtrDiff2(ir->builder, ir->i8, event.address, event.root, "");
    event.condition = build_compare(ir, LLVMIntUGT, offset, build_with_constant(ir, LLVMSub, event.extent, site.bytes));
    event.value = NULL;
    build_event(in, access->instruction, site, event);
    LLVMValueRef nowhere = build_variable(ir, LLVMArrayType2(ir->i8, site.bytes));
    redirect(in, access, build_select(ir, event.condition, nowhere, event.address));
    return true;
}

static bool releases(LLVMValueRef access)
{
    if (!is_atomic(access) || opcode_of(access) == LLVMLoad)
        return false;
    bool is_swap = opcode_of(access) == LLVMAtomicCmpXchg;
    return (is_swap ? LLVMGetCmpXchgSuccessOrdering(access) : LLVMGetOrdering(access)) >= LLVMAtomicOrderingRelease;
}

static void build_fence(struct instrumenter *in, LLVMValueRef instruction, bool is_for_block)
{
    build_event(in, instruction,
                (struct cushim_site){.kind = CUSHIM_EVENT_FENCE, .flags = is_for_block ? CUSHIM_SITE_BLOCK_SCOPE : 0},
                (struct event){0});
}

static void acquire_after(struct instrumenter *in, LLVMValueRef instruction, LLVMValueRef flag)
{
    position_before(in->ir, LLVMGetNextInstruction(instruction));
    build_event(in, instruction, (struct cushim_site){.kind = CUSHIM_EVENT_ACQUIRE}, (struct event){.address = flag});
}

static void check_access(struct instrumenter *in, const struct memory_access *access)
{
    const struct ir *ir = in->ir;
    LLVMValueRef instruction = access->instruction;
    struct cushim_site site;
    struct event event = locate(in, access, &site);
    if (check_local(in, access, site, event))
        return;
    if (access->action == CUSHIM_ACTION_STORE) {
        site.flags |= event.value ? CUSHIM_SITE_HAS_VALUE : 0;
        event.operand = taint_of(in, access->value);
    } else if (access->value) {
        check_use(in, instruction, access->expected ? access->expected : access->value);
    }
    if (releases(instruction))
        build_fence(in, instruction, false);

    LLVMValueRef answers = build_event(in, instruction, site, event);
    redirect(in, access, build_answer(ir, answers, ANSWER_ADDRESS));
    if (access->action == CUSHIM_ACTION_LOAD && !is_aggregate(access->type))
        set_taint(in, instruction, build_answer(ir, answers, ANSWER_OPERAND));
    /* What a call of the runtime reads may come back through memory. */
    if (site.flags & (CUSHIM_SITE_ATOMIC | CUSHIM_SITE_VOLATILE) &&
        (site.flags & CUSHIM_SITE_READS || opcode_of(instruction) == LLVMCall))
        acquire_after(in, instruction, access->address);
}

/* The new call takes any length and alignment. `source` is null for a fill. */
static void check_bulk(struct instrumenter *in, const struct memory_access *target, const struct memory_access *source)
{
    const struct ir *ir = in->ir;
    struct cushim_site site, source_site;
    struct event event = locate(in, target, &site);
    if (source) {
        struct event reading = locate(in, source, &source_site);
        LLVMValueRef answers = build_event(in, source->instruction, source_site, reading);
        event.value = build_bits(ir, build_answer(ir, answers, ANSWER_ADDRESS));
    }
    LLVMValueRef length = build_answer(ir, build_event(in, target->instruction, site, event), ANSWER_OPERAND);
    if (source)
        LLVMBuildMemMove(ir->builder, target->address, 1, source->address, 1, length);
    else
        LLVMBuildMemSet(ir->builder, target->address, target->value, length, 1);
    LLVMInstructionEraseFromParent(target->instruction);
}

static void check_arrival(struct instrumenter *in, LLVMValueRef call)
{
    const struct ir *ir = in->ir;
    bool is_shuffle = primitive_of(call) == PRIMITIVE_WARP_SHUFFLE;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (!is_shuffle || i != 1)
            check_use(in, call, operand(call, i));
    struct cushim_site site = {.kind = CUSHIM_EVENT_ARRIVAL,
                               .flags = has_trait(call, IS_BARRIER) ? CUSHIM_SITE_BLOCK_BARRIER : 0};
    struct event event = {
        .value = has_trait(call, IS_COLLECTIVE) ? build_bits(ir, operand(call, 0)) : constant(ir->i64, UINT32_MAX),
    };
    if (is_shuffle) {
        site.flags = CUSHIM_SITE_SHUFFLE;
        event.value = build_binary(ir, LLVMOr, event.value,
                                   build_with_constant(ir, LLVMShl, build_bits(ir, operand(call, 2)), 32));
        event.operand = taint_of(in, operand(call, 1));
    }
    build_event(in, call, site, event);
    if (!is_shuffle)
        return;
    position_before(ir, LLVMGetNextInstruction(call));
    LLVMValueRef answers = build_event(in, call, (struct cushim_site){.kind = CUSHIM_EVENT_SHUFFLED},
                                       (struct event){.operand = constant(ir->i64, 0)});
    set_taint(in, call, build_answer(ir, answers, ANSWER_OPERAND));
}

/* The runtime's own barriers order memory as a fence and a flag do. */
static void order_around(struct instrumenter *in, LLVMValueRef call)
{
    bool has_object = LLVMGetNumArgOperands(call) && LLVMTypeOf(operand(call, 0)) == in->ir->pointer;
    LLVMValueRef flag = has_object ? operand(call, 0) : LLVMConstNull(in->ir->pointer);
    build_fence(in, call, has_object);
    build_event(in, call, (struct cushim_site){.kind = CUSHIM_EVENT_RELEASE}, (struct event){.address = flag});
    acquire_after(in, call, flag);
}

static void instrument_for_checker(struct instrumenter *in, LLVMValueRef instruction,
                                   const struct memory_access *accesses, size_t count)
{
    enum primitive primitive = primitive_of(instruction);
    if (get_metadata(instruction, "nosanitize")) /* a counter of --coverage */
        return;
    if (count && is_plainly_safe(in, &accesses[0]) && is_plainly_safe(in, &accesses[count - 1]))
        return;
    if (count && accesses->length)
        check_bulk(in, accesses, count > 1 ? &accesses[1] : NULL);
    else if (count)
        check_access(in, accesses);
    else if (has_trait(instruction, IS_BARRIER | IS_COLLECTIVE) || primitive == PRIMITIVE_NAMED_BARRIER)
        check_arrival(in, instruction);
    else if (primitive == PRIMITIVE_GRID_BARRIER || is_call_to(instruction, "cushim_mbarrier"))
        order_around(in, instruction);
    else if (opcode_of(instruction) == LLVMFence)
        build_fence(in, instruction, LLVMIsAtomicSingleThread(instruction));
    else if (opcode_of(instruction) != LLVMCall || !calls_device_code(instruction))
        follow_taints(in, instruction);
}

static LLVMValueRef check_heap_call(const struct ir *ir, LLVMValueRef call, void *data)
{
    (void)data;
    bool allocates = is_call_to(call, "cushim_device_malloc");
    if (!allocates && !is_call_to(call, "cushim_device_free"))
        return NULL;
    return build_call(ir, allocates ? "cushim_check_malloc" : "cushim_check_free", LLVMTypeOf(call),
                      VALUES(operand(call, 0), place_constant(ir, call)));
}

/* The pass */

static void instrument_function(const struct unit *unit, LLVMValueRef function)
{
    const struct ir *ir = &unit->device;
    struct instrumenter in = {.ir = ir, .kernel = kernel_of(unit, function)};
    if (unit->options.check)
        rewrite_function(ir, function, check_heap_call, NULL);

    /* In the order of the control flow, so that a value has its taint before it is used. */
    SCOPED_CFG cfg = build_cfg(function);
    SCOPED value_list instructions = {0};
    FOR_EACH (node, cfg.nodes)
        FOR_EACH_INSTRUCTION (instruction, node->block)
            APPEND(&instructions, instruction);
    FOR_EACH (instruction, instructions) {
        struct memory_access accesses[MOST_ACCESSES];
        size_t count = find_accesses(ir, instruction, accesses);
        position_before(ir, instruction);
        (unit->options.check ? instrument_for_checker : instrument_for_twin)(&in, instruction, accesses, count);
    }
    connect_taint_phis(&in);
    FOR_EACH (redirection, in.redirections) {
        LLVMSetOperand(redirection.instruction, redirection.index, redirection.value);
        /* After a report of misalignment the access must still work. */
        if (address_of(redirection.instruction) && !is_atomic(redirection.instruction))
            LLVMSetAlignment(redirection.instruction, 1);
    }
    CLEAR(&in.redirections);
    CLEAR(&in.tainted_phis);
    map_clear(&in.origins);
    map_clear(&in.taints);
}

void emit_events(struct unit *unit)
{
    value_list functions = defined_functions(unit->device.module);
    /* The library's slow paths only compute. A twin gets its events before they are linked. */
    FOR_EACH (function, functions)
        if (unit->options.twin || starts_with(name_of(function), DEVICE_PREFIX))
            instrument_function(unit, function);
}

/* LLVM would delete an access that plainly overruns a local array, unless the array escapes to some call. */
static LLVMValueRef keep_overrun(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    LLVMValueRef root = NULL;
    int64_t offset = 0;
    if (address_of(instruction) && find_constant_offset(ir, address_of(instruction), &root, &offset) &&
        LLVMIsAAllocaInst(root) && (uint64_t)offset >= size_of(ir, LLVMGetAllocatedType(root)))
        build_event(data, instruction, (struct cushim_site){.kind = CUSHIM_EVENT_ACQUIRE},
                    (struct event){.condition = constant(ir->i1, false), .address = root});
    return NULL;
}

void keep_constant_overruns(struct unit *unit)
{
    rewrite_module(&unit->device, keep_overrun, &(struct instrumenter){.ir = &unit->device});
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
        table = define_variable(ir, "cushim.constants", array, LLVMPrivateLinkage);
    }
    build_call(ir, "cushim_check_start", ir->void_type, VALUES(table, constant(ir->i64, spans.count)));
}
