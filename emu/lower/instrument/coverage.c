/* coverage.c: for --coverage, count how often each line runs, in gcov's format. A kernel's line counts each thread.
 *
 * Needs: no call inlined yet, and the library linked, or the calls into LLVM's runtime would be taken for the user's.
 */
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/passes.h"

#include <string.h>

static LLVMMetadataRef path_node(const struct ir *ir, const char *stem, const char *extension)
{
    const char *path = format_string("%s.%s", stem, extension);
    return LLVMMDStringInContext2(ir->context, path, strlen(path));
}

static void name_files(const struct ir *ir, const char *stem)
{
    unsigned count = LLVMGetNamedMetadataNumOperands(ir->module, "llvm.dbg.cu");
    if (!count)
        fail("--coverage needs line tables, so it cannot go with -g0");
    LLVMValueRef *sources = allocate(count, sizeof(LLVMValueRef));
    LLVMGetNamedMetadataOperands(ir->module, "llvm.dbg.cu", sources);
    LLVMMetadataRef fields[] = {path_node(ir, stem, "gcno"), path_node(ir, stem, "gcda"),
                                LLVMValueAsMetadata(sources[0])};
    LLVMMetadataRef node = LLVMMDNodeInContext2(ir->context, fields, COUNT_OF(fields));
    LLVMAddNamedMetadataOperand(ir->module, "llvm.gcov", LLVMMetadataAsValue(ir->context, node));
}

static void count_lines_in(const struct target *target, const struct ir *ir, const char *stem)
{
    name_files(ir, stem);
    value_list functions = defined_functions(ir->module);
    /* A kernel's stub on the host claims the kernel's own lines. */
    FOR_EACH (function, functions)
        if (!frame_of(function).is_users || strstr(name_of(function), "__device_stub__"))
            add_attribute(function, LLVMAttributeFunctionIndex, "skipprofile", 0);
    run_passes(target, ir->module, "insert-gcov-profiling");
}

void count_host_lines(struct unit *unit)
{
    count_lines_in(&unit->target, &unit->host, unit->options.coverage_stem);
}

void count_device_lines(struct unit *unit)
{
    count_lines_in(&unit->target, &unit->device, format_string("%s.device", unit->options.coverage_stem));
}
