/* inlining.c: inline the calls that a GPU really makes, through pointers and into other files.
 *
 * Fusion has been decided by now, so that changes no result. What stays a call is a recursion, or a long function with
 * many callers.
 *
 * Leaves: the functions that have grown marked, for LLVM to optimise. */
#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/ir/tuning.h"
#include "emu/lower/passes.h"
#include "emu/lower/scalar/indirect_calls.h"

#define GROWN_ATTRIBUTE "cushim-grown"

/* Of a function with all that is inlined into it. */
struct summary {
    size_t instructions;
    bool has_arrays, is_inlined;
};

struct inliner {
    const struct unit *unit;
    struct map summaries;
    bool any;
};

static const struct summary *summary_of(struct inliner *inliner, LLVMValueRef function)
{
    struct summary *summary = map_get(&inliner->summaries, function);
    if (summary)
        return summary;
    summary = allocate(1, sizeof *summary);
    map_put(&inliner->summaries, function, summary);
    bool recurs = may_recur(inliner->unit, function);
    FOR_EACH_IN_FUNCTION (instruction, function) {
        summary->instructions++;
        summary->has_arrays |= LLVMIsAAllocaInst(instruction) != NULL;
        if (!calls_users_function(instruction))
            continue;
        const struct summary *callee = summary_of(inliner, callee_of(instruction));
        /* They would count against the stack's limit at every level. */
        if (recurs && callee->has_arrays) {
            mark_call(instruction, "noinline");
        } else if (callee->is_inlined) {
            summary->instructions += callee->instructions;
            summary->has_arrays |= callee->has_arrays;
            add_string_attribute(function, GROWN_ATTRIBUTE, "");
            inliner->any = true;
        }
    }
    SCOPED value_list calls = calls_of(function);
    summary->is_inlined = !recurs && (summary->instructions < SHORT_FUNCTION ||
                                      summary->instructions * calls.count < MOST_INSTRUCTIONS_INLINED_LATE);
    if (!kernel_of(inliner->unit, function))
        set_inlining(function, summary->is_inlined);
    return summary;
}

void inline_real_calls(struct unit *unit)
{
    struct inliner inliner = {.unit = unit};
    FOR_EACH_OF (function, defined_functions(unit->device.module))
        if (kernel_of(unit, function) || starts_with(name_of(function), DEVICE_PREFIX))
            summary_of(&inliner, function);
    map_clear(&inliner.summaries);
    if (inliner.any)
        run_passes(&unit->target, unit->device.module, "always-inline,globaldce");
}

value_list grown_functions(const struct unit *unit)
{
    value_list grown = {0};
    FOR_EACH_OF (function, defined_functions(unit->device.module))
        if (attribute_text(function, GROWN_ATTRIBUTE))
            APPEND(&grown, function);
    return grown;
}
