/* fiber.c: make scalar code fit to run as one of a block's fibers, which switch only where they are told to.
 *
 * Leaves: a turn before each volatile access and printf, the line noted before each call
 * that the core may have to report, and each kernel's flags and local_bytes set. */
#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/ir/thread_state.h"
#include "emu/lower/passes.h"

static bool is_local(LLVMValueRef root)
{
    return LLVMIsAAllocaInst(root);
}

static LLVMValueRef take_turns(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    (void)data;
    bool is_seen_by_lanes = is_volatile(instruction) && !all_roots_are(address_of(instruction), is_local);
    if (is_seen_by_lanes || primitive_of(instruction) == PRIMITIVE_PRINTF)
        build_primitive(ir, PRIMITIVE_TAKE_TURNS, ir->void_type, NULL, 0);
    return NULL;
}

static LLVMValueRef note_place(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    (void)data;
    if (has_trait(instruction, WAITS | HAS_SITE) && primitive_of(instruction) != PRIMITIVE_TAKE_TURNS)
        build_set_place(ir, build_current_thread(ir), instruction);
    return NULL;
}

static void describe_kernel(const struct unit *unit, struct kernel *kernel)
{
    struct reach reach = reach_of(unit, kernel->run_thread);
    if (reach.leaves_module)
        kernel->needs.flags |= CUSHIM_KERNEL_SWITCHES | CUSHIM_KERNEL_POLLS;
    FOR_EACH (function, reach.functions) {
        FOR_EACH_OF (instruction, instructions_of(function)) {
            if (has_trait(instruction, WAITS))
                kernel->needs.flags |= CUSHIM_KERNEL_SWITCHES;
            if (primitive_of(instruction) == PRIMITIVE_SPIN || primitive_of(instruction) == PRIMITIVE_SPIN_BLOCK)
                kernel->needs.flags |= CUSHIM_KERNEL_POLLS;
            if (LLVMIsAAllocaInst(instruction))
                kernel->needs.local_bytes += size_of(&unit->device, LLVMGetAllocatedType(instruction));
        }
    }
}

void prepare_for_fibers(struct unit *unit)
{
    FOR_EACH_OF (function, thread_functions(unit)) {
        rewrite_function(&unit->device, function, take_turns, NULL);
        rewrite_function(&unit->device, function, note_place, NULL);
        /* A large frame must touch its stack's guard page rather than step over it. */
        add_string_attribute(function, "probe-stack", "inline-asm");
        if (*unit->target.simd_features)
            add_string_attribute(function, "target-features", unit->target.thread_features);
    }
    FOR_EACH (kernel, unit->kernels)
        describe_kernel(unit, kernel);
}
