/* intrinsics.c: to NVVM each of libdevice's intrinsics is one call, however many instructions it takes here. So they
 * are not inlined until the code has been optimised as by NVVM. */
#include "emu/lower/front/clang/exact/nvvm.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/passes.h"

#include <string.h>

static void set_opacity(const struct ir *ir, bool are_opaque)
{
    static const char *const purity[] = {"memory", "nounwind", "speculatable", "willreturn"};
    value_list functions = defined_functions(ir->module);
    FOR_EACH (function, functions) {
        if (!strstr(name_of(function), INTRINSIC_WRAPPER))
            continue;
        set_inlining(function, !are_opaque);
        for (size_t i = 0; i < COUNT_OF(purity); i++)
            add_attribute(function, LLVMAttributeFunctionIndex, purity[i], 0);
    }
}

void make_intrinsics_opaque(struct unit *unit)
{
    set_opacity(&unit->device, true);
}

void inline_intrinsics(struct unit *unit)
{
    set_opacity(&unit->device, false);
    run_passes(NULL, unit->device.module, "always-inline,globaldce");
}
