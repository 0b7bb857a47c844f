/* guards.c: plan the tests before each access, and add them to the code that runs as one thread.
 *
 * A device's memory lies in an arena between wide unmapped guards. So it is enough to test the pointer that an access
 * starts from, and to leave the index to the CPU:
 *
 *     out[i] = x;      if (out is outside the arena || out % 4)
 *                          cushim_guard_access(out, &out[i], 3 | CUSHIM_GUARD_WRITES);
 *                      out[i] = x;
 *
 * The call faults or returns, so a failed test costs only time: registered memory and a peer's go that way. The simd
 * engine makes the same tests for a warp, in simd/guards.c.
 *
 * Needs: the simd code built, and shared variables still by name. */
#include "emu/lower/instrument/guards.h"

#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/parameters.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/ir/thread_state.h"
#include "emu/lower/passes.h"
#include "emu/lower/scalar/alignment.h"
#include "emu/lower/scalar/shared.h"

#include <string.h>

#define PRIVATE_ATTRIBUTE "cushim-private"
#define GUARDED "cushim.guarded"

void mark_guarded(LLVMValueRef access)
{
    set_metadata(access, GUARDED, NULL, 0);
}

void mark_private(LLVMValueRef function, unsigned index)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMAddAttributeAtIndex(function, index + 1, LLVMCreateStringAttribute(context, TEXT(PRIVATE_ATTRIBUTE), "", 0));
}

static LLVMAttributeIndex index_of_parameter(LLVMValueRef parameter)
{
    LLVMAttributeIndex index = 1;
    while ((parameter = LLVMGetPreviousParam(parameter)))
        index++;
    return index;
}

bool is_private_parameter(LLVMValueRef value)
{
    if (!LLVMIsAArgument(value))
        return false;
    LLVMValueRef function = LLVMGetParamParent(value);
    LLVMAttributeIndex index = index_of_parameter(value);
    return find_attribute(function, index, "byval") || find_attribute(function, index, "sret") ||
           LLVMGetStringAttributeAtIndex(function, index, TEXT(PRIVATE_ATTRIBUTE));
}

/* Whether device code itself names the object. */
static bool is_named(LLVMValueRef root)
{
    return LLVMIsAAllocaInst(root) || LLVMIsAGlobalValue(root) || LLVMIsUndef(root) || has_trait(root, IS_PURE) ||
           is_parameter_buffer(root) || is_private_parameter(root);
}

static bool is_written_variable(const struct ir *ir, LLVMValueRef root, const struct guard *guard)
{
    return LLVMIsAGlobalVariable(root) && !is_shared_variable(root) && size_of(ir, LLVMGlobalGetValueType(root)) &&
           guard->demands & CUSHIM_GUARD_WRITES && !LLVMIsAConstant(guard->address);
}

static bool plan(const struct ir *ir, const struct cfg *cfg, LLVMValueRef instruction, struct guard *guard)
{
    unsigned alignment = (guard->demands & CUSHIM_GUARD_ALIGNMENT_BITS) + 1;
    if (get_metadata(instruction, GUARDED) || follows_like_access(ir, instruction, alignment))
        return false;
    guard->probe = find_alignment_probe(ir, cfg, instruction, guard->address, alignment);
    LLVMValueRef root = find_aligned_base(ir, cfg, instruction, guard->address, 1);
    if (!all_roots_are(guard->address, is_named)) {
        guard->root = root;
        guard->is_parameter = opcode_of(root) == LLVMLoad && all_roots_are(address_of(root), is_parameter_buffer);
    } else if (is_written_variable(ir, root, guard)) {
        guard->variable = root;
    }
    return guard->root || guard->variable || guard->probe;
}

static struct guard guard_of(const struct ir *ir, const struct memory_access *access)
{
    LLVMValueRef length = access->length;
    uint32_t alignment = length                            ? transfer_alignment(access->instruction, access->index)
                         : address_of(access->instruction) ? access_alignment(ir, access->instruction)
                                                           : (uint32_t)size_of(ir, access->type);
    return (struct guard){
        .address = access->address,
        .length = length && LLVMIsAConstantInt(length) && !LLVMIsNull(length) ? NULL : length,
        .demands = (alignment - 1) | (access->flags & CUSHIM_SITE_WRITES ? CUSHIM_GUARD_WRITES : 0),
    };
}

size_t plan_guards(const struct ir *ir, const struct cfg *cfg, LLVMValueRef instruction,
                   struct guard guards[MOST_ACCESSES])
{
    struct memory_access accesses[MOST_ACCESSES];
    size_t count = 0;
    for (size_t i = 0, found = find_accesses(ir, instruction, accesses); i < found; i++) {
        guards[count] = guard_of(ir, &accesses[i]);
        count += LLVMTypeOf(accesses[i].address) == ir->pointer && plan(ir, cfg, instruction, &guards[count]);
    }
    return count;
}

struct bounds build_block_reach(const struct ir *ir, LLVMValueRef block)
{
    return (struct bounds){
        build_load(ir, ir->i64, build_offset(ir, block, offsetof(struct cushim_block, reach.start))),
        build_load(ir, ir->i64, build_offset(ir, block, offsetof(struct cushim_block, reach.bytes))),
    };
}

struct bounds build_window_bounds(const struct ir *ir, LLVMValueRef window)
{
    return (struct bounds){build_cast(ir, LLVMPtrToInt, window, ir->i64),
                           constant(ir->i64, CUSHIM_SHARED_WINDOW_BYTES)};
}

struct bounds build_variable_bounds(const struct ir *ir, LLVMValueRef variable)
{
    uint64_t bytes = size_of(ir, LLVMGlobalGetValueType(variable)) + UINT64_C(2) * CUSHIM_VARIABLE_MARGIN_BYTES;
    LLVMValueRef start = build_cast(ir, LLVMPtrToInt, variable, ir->i64);
    return (struct bounds){build_with_constant(ir, LLVMSub, start, CUSHIM_VARIABLE_MARGIN_BYTES),
                           constant(ir->i64, bytes)};
}

static LLVMValueRef build_number(const struct ir *ir, LLVMValueRef pointer, LLVMTypeRef type)
{
    if (has_kind(LLVMTypeOf(pointer), LLVMVectorTypeKind))
        type = LLVMVectorType(type, LLVMGetVectorSize(LLVMTypeOf(pointer)));
    return build_cast(ir, LLVMPtrToInt, pointer, type);
}

LLVMValueRef build_is_outside(const struct ir *ir, LLVMValueRef pointer, struct bounds bounds)
{
    LLVMValueRef offset = build_binary(ir, LLVMSub, build_number(ir, pointer, ir->i64), bounds.start);
    return build_compare(ir, LLVMIntUGE, offset, bounds.bytes);
}

LLVMValueRef build_is_misaligned(const struct ir *ir, LLVMValueRef pointer, const struct guard *guard)
{
    return build_is_nonzero(ir, build_with_constant(ir, LLVMAnd, build_number(ir, pointer, ir->i32),
                                                    guard->demands & CUSHIM_GUARD_ALIGNMENT_BITS));
}

void build_slow_path_call(const struct ir *ir, const char *name, LLVMValueRef *arguments, size_t count)
{
    /* LLVM's encoding of memory(argmem: read, inaccessiblemem: readwrite). */
    enum { READS_ARGUMENTS = 1, CHANGES_OWN_STATE = 3 << 2 };
    LLVMValueRef function = callee_of(build_call(ir, name, ir->void_type, arguments, count));
    add_attribute(function, LLVMAttributeFunctionIndex, "memory", READS_ARGUMENTS | CHANGES_OWN_STATE);
    add_attribute(function, LLVMAttributeFunctionIndex, "cold", 0);
    add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
    /* Each stands for a line of its own. */
    add_attribute(function, LLVMAttributeFunctionIndex, "nomerge", 0);
}

struct surroundings {
    struct bounds reach, window;
};

static LLVMValueRef build_is_suspect(const struct ir *ir, const struct surroundings *around, const struct guard *guard)
{
    LLVMValueRef suspect = NULL;
    if (guard->root)
        suspect = build_is_outside(ir, guard->root, around->reach);
    if (guard->root && !guard->is_parameter)
        suspect = build_binary(ir, LLVMAnd, suspect, build_is_outside(ir, guard->root, around->window));
    if (guard->variable)
        suspect = build_is_outside(ir, guard->address, build_variable_bounds(ir, guard->variable));
    if (guard->probe) {
        LLVMValueRef is_misaligned = build_is_misaligned(ir, guard->probe, guard);
        suspect = suspect ? build_binary(ir, LLVMOr, suspect, is_misaligned) : is_misaligned;
    }
    return guard->length ? build_binary(ir, LLVMAnd, suspect, build_is_nonzero(ir, guard->length)) : suspect;
}

static void add_guard(const struct ir *ir, const struct surroundings *around, LLVMValueRef access,
                      const struct guard *guard)
{
    position_before(ir, access);
    LLVMValueRef suspect = build_is_suspect(ir, around, guard);
    LLVMValueRef placeholder = LLVMBuildFreeze(ir->builder, suspect, "");
    end_block_at(ir, placeholder);
    LLVMValueRef jump = LLVMGetNextInstruction(placeholder);
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(access), doubt = new_block(ir, "doubt");
    position_before(ir, jump);
    take_line_of(ir, access);
    LLVMBuildCondBr(ir->builder, suspect, doubt, rest);
    LLVMInstructionEraseFromParent(jump);
    LLVMInstructionEraseFromParent(placeholder);

    position_at_end(ir, doubt);
    take_line_of(ir, access);
    LLVMValueRef root = guard->root ? guard->root : LLVMConstNull(ir->pointer);
    build_slow_path_call(ir, "cushim_guard_access", VALUES(root, guard->address, constant(ir->i32, guard->demands)));
    LLVMBuildBr(ir->builder, rest);
}

struct planned {
    LLVMValueRef access;
    struct guard guard;
};

static void guard_function(const struct ir *ir, LLVMValueRef function)
{
    SCOPED LIST(struct planned) plans = {0};
    FOR_EACH_OF (instruction, instructions_of(function)) {
        struct guard guards[MOST_ACCESSES];
        for (size_t i = 0, count = plan_guards(ir, NULL, instruction, guards); i < count; i++)
            APPEND(&plans, (struct planned){instruction, guards[i]});
    }
    if (!plans.count)
        return;
    position_at_entry(ir, function);
    LLVMValueRef block = build_current_block(ir);
    struct surroundings around = {build_block_reach(ir, block),
                                  build_window_bounds(ir, build_shared_window(ir, block))};
    FOR_EACH (planned, plans)
        add_guard(ir, &around, planned.access, &planned.guard);
}

void guard_accesses(struct unit *unit)
{
    FOR_EACH_OF (function, thread_functions(unit))
        guard_function(&unit->device, function);
}
