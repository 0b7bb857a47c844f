/* simd.c: give each kernel that can run in lockstep a block entry for each of its geometries.
 *
 * LLVM-C runs passes only on whole modules, so all versions of all kernels go through each step together.
 *
 * Needs: kernels inlined and optimised, fusion decided, shared memory laid out.  Leaves: run_thread as it means. */
#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/passes.h"
#include "emu/lower/scalar/optimize.h"
#include "emu/lower/simd/version.h"

typedef LIST(struct version *) version_list;

#define REGION_PASSES "sroa,early-cse,instsimplify,adce,lower-switch,fix-irreducible,loop-simplify,lcssa"
#define UNROLL_AS_ASKED "loop-unroll<O1;no-partial;no-runtime;no-peeling;no-upperbound>"
#define ENTRY_PASSES                                                                                                   \
    "sroa,early-cse,simplifycfg," COMBINE ",jump-threading,simplifycfg,loop-mssa(licm),early-cse<memssa>," COMBINE     \
    ",adce,simplifycfg"

/* Runs function passes on the simd engine's functions whose names start so. LLVM skips those marked optnone. */
static void run_on(const struct unit *unit, const char *prefix, const char *passes)
{
    value_list functions = defined_functions(unit->device.module), others = {0};
    FOR_EACH (function, functions)
        if (!starts_with(name_of(function), prefix))
            APPEND(&others, function);
    if (others.count == functions.count)
        return;
    FOR_EACH (function, others)
        add_attribute(function, LLVMAttributeFunctionIndex, "optnone", 0);
    run_passes(&unit->target, unit->device.module, format_string("function(%s)", passes));
    FOR_EACH (function, others)
        remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
}

static void note_fibers(const struct unit *unit, const struct kernel *kernel, const char *reason)
{
    if (unit->options.verbose)
        report_note(kernel->site, "kernel %s runs on fibers: %s", cushim_demangle(kernel->name), reason);
}

static version_list plan_versions(const struct unit *unit)
{
    version_list versions = {0};
    FOR_EACH (kernel, unit->kernels) {
        const char *obstacle = unit->options.debug   ? "-G was given"
                               : unit->options.check ? "--check was given"
                                                     : find_obstacle(unit, kernel);
        if (obstacle) {
            note_fibers(unit, kernel, obstacle);
            continue;
        }
        geometry_list geometries = choose_geometries(unit, kernel);
        FOR_EACH (geometry, geometries) {
            struct version *version = allocate(1, sizeof *version);
            *version = (struct version){.kernel = kernel, .geometry = geometry};
            APPEND(&versions, version);
        }
    }
    return versions;
}

/* One declaration serves slots of every type. LLVM would make the calls fit it, unless it takes it for a thunk. */
static void keep_slot_types(const struct ir *ir)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(ir->module); function; function = LLVMGetNextFunction(function))
        if (starts_with(name_of(function), "cushim.slot_"))
            add_string_attribute(function, "thunk", "");
}

/* Each step reads shapes and may change regions, which LLVM then brings back into form. */
static void transform_regions(const struct unit *unit, const version_list *versions)
{
    const struct ir *ir = &unit->device;
    FOR_EACH (version, *versions) {
        find_shapes(ir, version);
        specialise_butterflies(ir, version);
    }
    keep_slot_types(ir);
    run_on(unit, SPECIALISED_PREFIX, COMBINE);
    FOR_EACH (version, *versions)
        FOR_EACH (region, version->regions)
            if (starts_with(name_of(region->function), SPECIALISED_PREFIX))
                normalise(ir, region->function);
    run_on(unit, SPECIALISED_PREFIX, REGION_PASSES);

    FOR_EACH (version, *versions) {
        find_divergent_collectives(ir, version);
        if (!version->obstacle) {
            reshape_loops(unit, version);
            fork_at_collectives(ir, version);
        }
    }
    run_on(unit, FORKED_PREFIX, "reg2mem");
    FOR_EACH (version, *versions)
        if (!version->obstacle)
            separate_forks(ir, version);
    run_on(unit, FORKED_PREFIX, "sroa,instsimplify");

    FOR_EACH (version, *versions)
        if (!version->obstacle)
            cut_at_spins(ir, version);
    run_on(unit, RESHAPED_PREFIX, UNROLL_AS_ASKED "," REGION_PASSES);
}

static void widen_version(const struct unit *unit, struct version *version)
{
    if (!version->obstacle) {
        find_shapes(&unit->device, version);
        build_block_entry(unit, version);
    }
    forget_shapes(version);
    FOR_EACH (piece, version->pieces)
        LLVMDeleteFunction(piece->function);
}

static void build_finder(const struct unit *unit, struct kernel *kernel, const version_list *versions)
{
    const struct ir *ir = &unit->device;
    LLVMValueRef finder = begin_function(ir, format_string(SIMD_PREFIX "find.%s", kernel->name), ir->pointer,
                                         TYPES(ir->i32, ir->i32, ir->i32, ir->i32));
    LLVMValueRef size[4], entry = LLVMConstNull(ir->pointer);
    LLVMGetParams(finder, size);
    const char *obstacle = NULL;
    for (size_t i = versions->count; i-- > 0;) {
        const struct version *version = versions->items[i];
        if (version->kernel != kernel)
            continue;
        if (version->entry)
            entry = build_select(ir, build_fits(ir, &version->geometry, size), version->entry, entry);
        else if (!version->geometry.is_fallback)
            obstacle = version->obstacle;
    }
    LLVMBuildRet(ir->builder, entry);
    kernel->find_block_entry = finder;
    if (obstacle)
        note_fibers(unit, kernel, obstacle);
    else if (unit->options.verbose && !LLVMIsNull(entry))
        report_note(kernel->site, "kernel %s runs as simd", cushim_demangle(kernel->name));
}

void build_simd_code(struct unit *unit)
{
    if (!unit->options.simd)
        return;
    const struct ir *ir = &unit->device;
    version_list versions = plan_versions(unit);
    FOR_EACH (version, versions)
        copy_body(ir, version);
    run_on(unit, SIMD_PREFIX "fixed", SCALAR_PASSES);
    FOR_EACH (version, versions) {
        prepare_body(ir, version);
        place_locals(ir, version);
        cut_into_regions(ir, version);
    }
    run_on(unit, SIMD_PREFIX, REGION_PASSES);
    transform_regions(unit, &versions);
    dump_module(unit, "regions");

    FOR_EACH (version, versions)
        widen_version(unit, version);
    FOR_EACH (kernel, unit->kernels)
        build_finder(unit, kernel, &versions);
    dump_module(unit, "widened");
    run_on(unit, SIMD_PREFIX, ENTRY_PASSES);
    FOR_EACH (version, versions)
        shorten_mask_bits(unit, version);
    run_on(unit, SIMD_PREFIX, "dce");
}
