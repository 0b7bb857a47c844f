/* simd.c: give each kernel that can run in lockstep a block entry for each of its geometries. This file begins and ends
 * that work, and says which functions LLVM must tidy on the way.
 *
 * Needs: kernels inlined and optimised, fusion decided, shared memory laid out.  Leaves: run_thread as it means. */
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/passes.h"
#include "emu/lower/simd/version.h"

static void note_fibers(const struct unit *unit, struct kernel *kernel, const char *reason)
{
    kernel->obstacle = reason;
    if (unit->options.verbose)
        report_note(unit->device.context, kernel->site, "kernel %s runs on fibers: %s", cushim_demangle(kernel->name),
                    reason);
}

/* PTX is linked by the runtime. One file of it is lowered only to show these notes. */
static bool awaits_link(const struct unit *unit, const struct kernel *kernel)
{
    return kernel->awaits_link || (unit->options.is_ptx && reach_of(unit, kernel->run_thread).leaves_module);
}

void plan_versions(struct unit *unit)
{
    FOR_EACH (kernel, unit->kernels) {
        if (awaits_link(unit, kernel)) {
            if (unit->options.verbose)
                report_note(unit->device.context, kernel->site, "kernel %s calls other files, and is lowered with them",
                            cushim_demangle(kernel->name));
            continue;
        }
        const char *obstacle = unit->options.debug ? "-G was given" : find_obstacle(unit, kernel);
        if (obstacle) {
            note_fibers(unit, kernel, obstacle);
            continue;
        }
        geometry_list geometries = choose_geometries(unit, kernel);
        FOR_EACH (geometry, geometries) {
            struct version *version = allocate(1, sizeof *version);
            *version = (struct version){
                .kernel = kernel, .options = &unit->options, .target = &unit->target, .geometry = geometry};
            APPEND(&unit->versions, version);
        }
    }
}

value_list fixed_bodies(const struct unit *unit)
{
    value_list bodies = {0};
    FOR_EACH (version, unit->versions)
        if (is_fixed(&version->geometry))
            APPEND(&bodies, version->body);
    return bodies;
}

enum selection { ALL, RECUT, SPECIALISED, FORKED, RESHAPED };

static value_list select_regions(const struct unit *unit, enum selection selection)
{
    value_list functions = {0};
    FOR_EACH (version, unit->versions)
        FOR_EACH (piece, version->pieces) {
            const bool is_selected[] = {
                [ALL] = true,
                [RECUT] = piece->is_recut,
                [SPECIALISED] = piece->is_specialised,
                [FORKED] = piece->has_divergent_collectives,
                [RESHAPED] = piece->is_reshaped || piece->may_yield,
            };
            if (is_selected[selection] && !version->obstacle)
                APPEND(&functions, piece->function);
        }
    return functions;
}

value_list all_regions(const struct unit *unit)
{
    return select_regions(unit, ALL);
}

value_list recut_regions(const struct unit *unit)
{
    return select_regions(unit, RECUT);
}

value_list specialised_regions(const struct unit *unit)
{
    return select_regions(unit, SPECIALISED);
}

value_list forked_regions(const struct unit *unit)
{
    return select_regions(unit, FORKED);
}

value_list reshaped_regions(const struct unit *unit)
{
    return select_regions(unit, RESHAPED);
}

value_list entries_with_turns(const struct unit *unit)
{
    value_list entries = {0};
    FOR_EACH (version, unit->versions)
        if (version->takes_turns)
            APPEND(&entries, version->entry);
    return entries;
}

value_list entries_with_many_regions(const struct unit *unit)
{
    value_list entries = {0};
    FOR_EACH (version, unit->versions)
        if (version->entry && version->regions.count >= MANY_REGIONS && is_fixed(&version->geometry) &&
            !version->geometry.is_compact)
            APPEND(&entries, version->entry);
    return entries;
}

value_list simd_functions(const struct unit *unit)
{
    return unit->simd_functions;
}

/* One declaration serves slots of every type. LLVM would make the calls fit it, unless it takes it for a thunk. */
void keep_slot_types(struct unit *unit)
{
    for (LLVMValueRef each = LLVMGetFirstFunction(unit->device.module); each; each = LLVMGetNextFunction(each))
        if (starts_with(name_of(each), "cushim.slot_"))
            add_string_attribute(each, "thunk", "");
}

void normalise_butterflies(struct unit *unit)
{
    value_list functions = specialised_regions(unit);
    FOR_EACH (function, functions)
        normalise(&unit->device, function);
}

void delete_regions(struct unit *unit)
{
    FOR_EACH (version, unit->versions) {
        forget_shapes(version);
        FOR_EACH (piece, version->pieces)
            LLVMDeleteFunction(piece->function);
    }
}

static void build_finder(struct unit *unit, struct kernel *kernel)
{
    const struct ir *ir = &unit->device;
    LLVMValueRef finder = begin_function(ir, format_string("simd.find.%s", kernel->name), ir->pointer,
                                         TYPES(ir->i32, ir->i32, ir->i32, ir->i32));
    LLVMValueRef size[4], entry = LLVMConstNull(ir->pointer);
    LLVMGetParams(finder, size);
    const char *obstacle = NULL;
    for (size_t i = unit->versions.count; i-- > 0;) {
        const struct version *version = unit->versions.items[i];
        if (version->kernel != kernel)
            continue;
        if (version->entry)
            entry = build_select(ir, build_fits(ir, &version->geometry, size), version->entry, entry);
        else if (!version->geometry.is_fallback)
            obstacle = version->obstacle;
    }
    LLVMBuildRet(ir->builder, entry);
    kernel->find_block_entry = finder;
    APPEND(&unit->simd_functions, finder);
    if (obstacle)
        note_fibers(unit, kernel, obstacle);
    else if (unit->options.verbose && !LLVMIsNull(entry))
        report_note(ir->context, kernel->site, "kernel %s runs as simd", cushim_demangle(kernel->name));
}

static void compile_in_haste(LLVMValueRef function)
{
    remove_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline");
    add_attribute(function, LLVMAttributeFunctionIndex, "noinline", 0);
    add_attribute(function, LLVMAttributeFunctionIndex, "optnone", 0);
}

/* Their IR is optimised by now, and the code generator's own passes would take longer than that did. */
void mark_cold_code(struct unit *unit)
{
    FOR_EACH (version, unit->versions)
        if (version->entry && version->geometry.is_cold)
            compile_in_haste(version->entry);
    FOR_EACH (kernel, unit->kernels)
        if (kernel->find_block_entry && !kernel->obstacle && !kernel->awaits_link)
            compile_in_haste(kernel->run_thread);
}

void build_finders(struct unit *unit)
{
    FOR_EACH (version, unit->versions)
        if (version->entry)
            APPEND(&unit->simd_functions, version->entry);
    FOR_EACH (kernel, unit->kernels)
        build_finder(unit, kernel);
}
