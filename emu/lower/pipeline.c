/* pipeline.c: every pass, in order, with the condition under which it runs. */
#include "emu/lower/pipeline.h"

#include "emu/lower/device_link.h"
#include "emu/lower/front/fusion/fusion.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/passes.h"
#include "emu/lower/simd/version.h"
#include "emu/lower/split.h"

#include <llvm/Config/llvm-config.h>
#include <string.h>

/* A condition is a set of these, or of their opposites, which must all hold. */
enum mode {
    ALWAYS = 0,
    HAS_HOST = 1 << 0,
    SIMD = 1 << 1,
    CHECK = 1 << 2,
    TWIN = 1 << 3,
    DEBUG = 1 << 4,
    COVERAGE = 1 << 5,
    EXACT = 1 << 6,
    FUSE = 1 << 8,
    PTXAS_FUSES = 1 << 9,
    FLUSH = 1 << 10,
    FAST_DIVISION = 1 << 11,
    SPLIT = 1 << 12,
    RELOCATABLE = 1 << 17,
    LINKING = 1 << 18,
    LATE = 1 << 20,
    PTX = 1 << 21, /* the input is, and not clang's bitcode */
};

#define NOT(modes) ((uint64_t)(modes) << 32)

/* The unit holds all that its simd code may call; and a file that cannot know. */
#define OWN_CALLS (SIMD | NOT(RELOCATABLE | DEBUG))
#define KEEPS_CODE (SIMD | RELOCATABLE | HAS_HOST | NOT(CHECK | TWIN | DEBUG))

static uint64_t modes_of(const struct unit *unit)
{
    const struct options *o = &unit->options;
    /* A debugger's descriptions and gcov's notes are of a file as a whole. */
    bool splits = !o->debug && !o->coverage_stem && !o->passes && !o->late;
    uint32_t modes = SPLIT * splits | LATE * o->late | HAS_HOST * !!unit->host.module | SIMD * o->simd |
                     CHECK * o->check | TWIN * o->twin | DEBUG * o->debug | COVERAGE * !!o->coverage_stem |
                     EXACT * o->exact | PTX * o->is_ptx | FUSE * o->fuse | PTXAS_FUSES * (o->fuse && o->ptxas_fuses) |
                     FLUSH * o->flush | FAST_DIVISION * o->approximate_division;
    modes |= RELOCATABLE * o->relocatable | LINKING * o->link;
    return modes | NOT(~modes);
}

struct pass {
    enum phase phase;
    uint64_t condition;
    const char *name;
    /* One of these five. */
    void (*on_unit)(struct unit *unit);
    void (*on_function)(const struct ir *ir, LLVMValueRef function);
    instruction_rewriter *on_instruction;
    void (*on_version)(const struct ir *ir, struct version *version);
    const char *llvm_passes;
    /* LLVM's passes may keep to some functions, or get no CPU to weigh costs by, so that every host gives the same
     * bits. */
    value_list (*select)(const struct unit *unit);
    bool is_portable;
};

/* clang-format off */
#define PASS(function)              #function, .on_unit = (function)
#define EACH_FUNCTION(function)     #function, .on_function = (function)
#define EACH_INSTRUCTION(function)  #function, .on_instruction = (function)
#define EACH_VERSION(function)      #function, .on_version = (function)
#define LLVM(name, passes)          #name, .llvm_passes = (passes)
#define LLVM_ON(name, some, passes) LLVM(name, passes), .select = (some)
#define PORTABLE(name, passes)      LLVM(name, passes), .is_portable = true

#if LLVM_VERSION_MAJOR < 23
#define GVN "gvn<no-pre;no-load-pre>"
#else
#define GVN "gvn<no-scalar-pre;no-load-pre>"
#endif
#define COMBINE "instcombine<no-verify-fixpoint>"

/* Chosen for what the simd engine needs next. Induction variables are not widened and nothing is hoisted into phis
 * (no PRE), as both hide the 32-bit index arithmetic from which it reads strides; loops are unrolled only fully. None
 * of them changes a floating-point result. */
#define SCALAR_PASSES \
    "sroa,early-cse<memssa>,simplifycfg," COMBINE ",reassociate,loop-mssa(loop-rotate,licm),simplifycfg," COMBINE \
    ",loop(loop-deletion,loop-unroll-full),sroa," GVN ",sccp," COMBINE \
    ",memcpyopt,dse,loop-mssa(licm),adce,simplifycfg," COMBINE
#define REGION_PASSES "sroa,early-cse,instsimplify,adce,lower-switch,fix-irreducible,loop-simplify,lcssa"
#define ENTRY_PASSES \
    "sroa,early-cse,simplifycfg," COMBINE ",jump-threading,simplifycfg,loop-mssa(licm),early-cse<memssa>," COMBINE \
    ",adce,simplifycfg"
/* Between the barriers of a scan or a tree, a test of threadIdx outweighs the work, and is constant for each warp. */
#define UNROLLING_PASSES "loop(loop-unroll-full),sroa,early-cse<memssa>," COMBINE ",adce,simplifycfg"

static const struct pass passes[] = {
    /* From code for a GPU to scalar code that means the same on a CPU. */
    {FRONT,   HAS_HOST,                   PASS(detach_host_registration)},
    {FRONT,   NOT(HAS_HOST | PTX | TWIN), PASS(print_named_symbols)},
    {FRONT,   PTX,                        PASS(translate_ptx_module)},
    {FRONT,   PTX,                        PASS(define_provided_functions)},
    {FRONT,   NOT(PTX),                   EACH_INSTRUCTION(align_casts)},
    {FRONT,   NOT(PTX),                   PASS(lower_device_launches)},
    {FRONT,   NOT(PTX),                   PASS(translate_ptx)},
    {FRONT,   ALWAYS,                     EACH_INSTRUCTION(define_gpu_arithmetic)},
    {FRONT,   PTX,                        LLVM(promote_registers, "function(sroa<preserve-cfg>,instsimplify)")},
    {FRONT,   PTX,                        EACH_FUNCTION(recover_pointers)},
    {FRONT,   PTX | NOT(EXACT),           EACH_INSTRUCTION(replace_exponential)},
    {FRONT,   PTX,                        EACH_INSTRUCTION(floor_cheaply)},
    {FRONT,   PTX,                        LLVM(delete_replaced, "function(dce)")},

    /* ptxas fuses by the blocks and uses that the PTX has, so this precedes all optimising. */
    {FRONT,   EXACT,                      PASS(make_approximations_opaque)},
    {FRONT,   EXACT,                      PASS(fold_approximations)},
    {FRONT,   PTX | PTXAS_FUSES,          PORTABLE(tidy_as_ptxas, "function(simplifycfg<no-speculate-blocks>)")},
    {FRONT,   EXACT | PTXAS_FUSES,        PORTABLE(close_loops, "function(loop-simplify,lcssa)")},
    {FRONT,   EXACT | PTXAS_FUSES,        EACH_FUNCTION(unroll_as_ptxas)},
    {FRONT,   EXACT | PTXAS_FUSES,        PORTABLE(open_loops, "function(instsimplify)")},
    {FRONT,   PTX | PTXAS_FUSES,          EACH_FUNCTION(contract_as_ptxas)},
    {FRONT,   PTX | PTXAS_FUSES,          PASS(expand_narrow_arithmetic)},
    {FRONT,   PTX,                        EACH_FUNCTION(forbid_fusion)},

    {FRONT,   FAST_DIVISION,              EACH_INSTRUCTION(overflow_divisors)},
    {FRONT,   NOT(PTX),                   PASS(retarget_device)},
    {FRONT,   NOT(PTX),                   PASS(lower_builtins)},
    {FRONT,   DEBUG | NOT(PTX),           PASS(describe_for_debugger)},
    {FRONT,   NOT(PTX),                   PASS(flatten_variables)},
    {FRONT,   NOT(PTX),                   PASS(wrap_kernels)},
    {FRONT,   LATE,                       PASS(declare_links)},
    {FRONT,   TWIN,                       PASS(prepare_twin)},
    {FRONT,   TWIN,                       LLVM(inline_for_twin, "function(mem2reg),always-inline,cgscc(inline),globaldce,"
                                               "function(mem2reg,adce)")},
    {FRONT,   TWIN,                       PASS(emit_events)},
    {FRONT,   EXACT,                      PASS(canonicalize_library_nans)},
    {FRONT,   ALWAYS,                     PASS(link_library)},
    {FRONT,   FLUSH,                      PASS(prepare_flushing)},
    {FRONT,   COVERAGE,                   PASS(count_device_lines)},
    {FRONT,   ALWAYS,                     LLVM(delete_unused, "globaldce")},
    {FRONT,   HAS_HOST | SIMD,            PASS(find_launch_sizes)},
    {FRONT,   SPLIT,                      PASS(detach_assertion_lines)},
    {FRONT,   SPLIT | NOT(PTX),           EACH_INSTRUCTION(drop_unread_address)},
    {FRONT,   SPLIT,                      PASS(split_kernels)},

    {LINK,    ALWAYS,                     PASS(find_kept_kernels)},
    {LINK,    ALWAYS,                     PASS(refer_to_objects)},
    {LINK,    ALWAYS,                     LLVM(delete_unused, "globaldce")},
    {LINK,    ALWAYS,                     PASS(split_kernels)},

    {HOST,    HAS_HOST | COVERAGE,        PASS(count_host_lines)},
    {HOST,    HAS_HOST | CHECK,           EACH_INSTRUCTION(note_host_lines)},
    {HOST,    HAS_HOST,                   PASS(optimize_host)},
    {HOST,    HAS_HOST,                   PASS(check_host_calls)},
    {HOST,    HAS_HOST | CHECK,           PASS(instrument_host)},

    /* Inlining. For the checker, nothing may move an operation out from under its condition, or merge two lines. */
    {KERNELS, ALWAYS,                     PASS(drop_hints)},
    {KERNELS, NOT(DEBUG),                 PASS(mark_for_inlining)},
    {KERNELS, DEBUG | CHECK,              PASS(mark_for_inlining)},
    {KERNELS, CHECK,                      PASS(keep_constant_overruns)},
    {KERNELS, NOT(CHECK | DEBUG),         LLVM(inline_calls, "function(lower-expect,sroa,early-cse,simplifycfg),"
                                               "cgscc(devirt<4>(inline,function(sroa,early-cse,simplifycfg))),globaldce")},
    {KERNELS, DEBUG | NOT(CHECK),         LLVM(inline_forced_calls, "always-inline,globaldce")},
    {KERNELS, CHECK,                      LLVM(inline_for_checker, "function(lower-expect,sroa),"
                                               "cgscc(inline,function(sroa)),globaldce")},
    {KERNELS, NOT(PTX),                   PASS(lower_index_variables)},
    {KERNELS, CHECK,                      LLVM(promote_indices, "function(sroa,instsimplify)")},
    {KERNELS, CHECK,                      PASS(emit_events)},
    {KERNELS, NOT(DEBUG),                 PASS(open_texture_calls)},
    {KERNELS, NOT(CHECK | DEBUG),         EACH_INSTRUCTION(fold_space_queries)},
    {KERNELS, NOT(CHECK | DEBUG | PTX),   LLVM_ON(prune_barriers, mbarrier_users, "instsimplify,simplifycfg,sroa," COMBINE)},
    {KERNELS, ALWAYS,                     EACH_INSTRUCTION(expose_parities)},
    {KERNELS, NOT(DEBUG),                 EACH_FUNCTION(postpone_timers)},

    /* Optimising finds the targets of more indirect calls, and makes loops of tail recursions as nvcc does. The second
     * round inlines those. */
    {KERNELS, NOT(DEBUG),                 LLVM(optimize, "function(" SCALAR_PASSES ",tailcallelim),cgscc(inline),globaldce,"
                                               "function(sroa," COMBINE ",loop(loop-unroll-full),sroa,"
                                               "early-cse<memssa>,simplifycfg," COMBINE ",early-cse)")},
    {KERNELS, ALWAYS,                     PASS(expand_half_conversions)},
    {KERNELS, ALWAYS,                     PASS(check_undefined)},
    {KERNELS, FUSE | NOT(PTX),            EACH_FUNCTION(contract_as_nvvm)},
    {KERNELS, PTXAS_FUSES | NOT(PTX),     EACH_FUNCTION(contract_as_ptxas)},
    {KERNELS, ALWAYS,                     EACH_FUNCTION(forbid_fusion)},
    {KERNELS, EXACT,                      PASS(canonicalize_nans)},

    /* Only what -ftz spares may still be fused, and so with one another alone, as by ptxas. */
    {KERNELS, FLUSH,                      PASS(flush_subnormals)},
    {KERNELS, FLUSH,                      PASS(inline_spared)},
    {KERNELS, FLUSH | PTXAS_FUSES,        EACH_FUNCTION(contract_as_ptxas)},
    {KERNELS, FLUSH,                      EACH_FUNCTION(forbid_fusion)},
    {KERNELS, EXACT,                      PASS(inline_models)},
    {KERNELS, OWN_CALLS,                  PASS(promote_indirect_calls)},
    {KERNELS, OWN_CALLS,                  PASS(inline_real_calls)},
    {KERNELS, OWN_CALLS,                  LLVM_ON(optimize_grown, grown_functions, SCALAR_PASSES)},
    {KERNELS, ALWAYS,                     PASS(align_objects)},
    {KERNELS, ALWAYS,                     EACH_INSTRUCTION(wrap_shared_indices)},
    {KERNELS, ALWAYS,                     PASS(lay_out_shared)},
    {KERNELS, KEEPS_CODE,                 PASS(keep_code_for_link)},

    /* The link goes on from here. */
    {KERNELS, LINKING,                    PASS(inline_real_calls)},
    {KERNELS, LINKING,                    LLVM_ON(optimize_grown, grown_functions, SCALAR_PASSES)},
    {KERNELS, PTX,                        PASS(replace_grid_counters)},
    {KERNELS, ALWAYS,                     PASS(mark_polling_loops)},
    {KERNELS, ALWAYS,                     PASS(count_recursion)},
    {KERNELS, SIMD,                       EACH_INSTRUCTION(split_vectors)},
    {KERNELS, SIMD,                       LLVM_ON(scalarize, functions_with_vectors, "scalarizer,instsimplify,dce")},

    /* Both engines start from those bits. A step that changes regions is followed by passes that bring them into form. */
    {KERNELS, SIMD,                       PASS(plan_versions)},
    {KERNELS, SIMD,                       EACH_VERSION(copy_body)},
    {KERNELS, SIMD,                       PASS(add_thread_stacks)},
    {KERNELS, SIMD,                       LLVM_ON(promote_stack_variables, bodies_with_stacks, "sroa,early-cse,simplifycfg")},
    {KERNELS, SIMD,                       LLVM_ON(optimize_fixed_bodies, fixed_bodies, SCALAR_PASSES ",early-cse")},
    {KERNELS, SIMD,                       EACH_VERSION(prepare_body)},
    {KERNELS, SIMD,                       EACH_VERSION(convert_named_barriers)},
    {KERNELS, SIMD,                       PASS(choose_callees)},
    {KERNELS, SIMD,                       LLVM_ON(promote_arguments, callee_code, "sroa")},
    {KERNELS, SIMD,                       PASS(make_callee_regions)},
    {KERNELS, SIMD,                       LLVM_ON(tidy_callees, callee_code, REGION_PASSES)},
    {KERNELS, SIMD,                       EACH_VERSION(place_locals)},
    {KERNELS, SIMD,                       EACH_VERSION(cut_into_regions)},
    {KERNELS, SIMD,                       LLVM_ON(tidy_regions, all_regions, REGION_PASSES)},
    {KERNELS, SIMD,                       EACH_VERSION(find_shapes)},
    {KERNELS, SIMD,                       EACH_VERSION(promote_named_barriers)},
    {KERNELS, SIMD,                       LLVM_ON(tidy_recut, recut_regions, REGION_PASSES)},
    {KERNELS, SIMD,                       EACH_VERSION(find_shapes)},
    {KERNELS, SIMD,                       EACH_VERSION(specialise_butterflies)},
    {KERNELS, SIMD,                       PASS(keep_slot_types)},
    {KERNELS, SIMD,                       LLVM_ON(fold_butterflies, specialised_regions, COMBINE)},
    {KERNELS, SIMD,                       PASS(normalise_butterflies)},
    {KERNELS, SIMD,                       LLVM_ON(tidy_butterflies, specialised_regions, REGION_PASSES)},
    {KERNELS, SIMD,                       EACH_VERSION(find_divergent_collectives)},
    {KERNELS, SIMD,                       EACH_VERSION(reshape_loops)},
    {KERNELS, SIMD,                       EACH_VERSION(fork_at_collectives)},
    {KERNELS, SIMD,                       LLVM_ON(demote_forks, forked_regions, "reg2mem")},
    {KERNELS, SIMD,                       EACH_VERSION(separate_forks)},
    {KERNELS, SIMD,                       LLVM_ON(promote_forks, forked_regions, "sroa,instsimplify")},
    {KERNELS, SIMD,                       EACH_VERSION(cut_at_spins)},
    {KERNELS, SIMD,                       LLVM_ON(tidy_reshaped, reshaped_regions, "loop-unroll<O1;no-partial;no-runtime;"
                                                  "no-peeling;no-upperbound>," REGION_PASSES)},
    {KERNELS, SIMD,                       EACH_VERSION(find_shapes)},
    {KERNELS, SIMD,                       EACH_VERSION(interleave_loops)},
    {KERNELS, SIMD,                       EACH_VERSION(build_block_entry)},
    {KERNELS, SIMD,                       LLVM_ON(promote_warp_variables, entries_with_turns, "sroa,instsimplify,adce,lcssa")},
    {KERNELS, SIMD,                       EACH_VERSION(make_coroutines)},
    {KERNELS, SIMD,                       PASS(build_vector_functions)},
    {KERNELS, SIMD,                       PASS(delete_regions)},
    {KERNELS, SIMD,                       PASS(build_finders)},
    {KERNELS, SIMD,                       LLVM_ON(optimize_entries, simd_functions, ENTRY_PASSES)},
    {KERNELS, SIMD,                       LLVM_ON(unroll_short_regions, entries_with_many_regions, UNROLLING_PASSES)},
    {KERNELS, SIMD,                       EACH_VERSION(shorten_mask_bits)},
    {KERNELS, SIMD,                       LLVM_ON(tidy_entries, simd_functions, "dce")},

    /* The code that runs as one thread. */
    {KERNELS, CHECK,                      PASS(lower_events)},
    {KERNELS, TWIN,                       PASS(lower_events)},
    {KERNELS, ALWAYS,                     PASS(close_texture_calls)},
    {KERNELS, ALWAYS,                     PASS(guard_divisions)},
    {KERNELS, NOT(CHECK),                 PASS(guard_accesses)},
    {KERNELS, ALWAYS,                     PASS(prepare_for_fibers)},
    {KERNELS, LATE | SIMD,                PASS(drop_thread_code)},
    {KERNELS, LINKING,                    PASS(drop_thread_code)},
    {KERNELS, ALWAYS,                     PASS(lower_thread_state)},
    {KERNELS, NOT(DEBUG),                 PASS(reduce_line_tables)},
    {KERNELS, SIMD | NOT(CHECK | TWIN),   PASS(mark_cold_code)},

    {UNIT,    SPLIT,                      PASS(export_entries)},
    {UNIT,    SPLIT,                      PASS(list_imports)},
    {UNIT,    SPLIT,                      PASS(prefix_variables)},
    {UNIT,    SPLIT | NOT(CHECK),         PASS(gather_constants)},

    {OBJECT,  RELOCATABLE | HAS_HOST,     PASS(store_kept_code)},
    {OBJECT,  SPLIT,                      PASS(provide_imports)},
    {OBJECT,  SPLIT,                      LLVM(delete_unused, "globaldce")},
    {OBJECT,  ALWAYS,                     PASS(prefix_variables)},
    {OBJECT,  NOT(CHECK),                 PASS(gather_constants)},
    {OBJECT,  NOT(LATE | LINKING),        PASS(build_module_table)},
    {OBJECT,  LINKING,                    PASS(hand_over_simd_code)},
    {OBJECT,  LATE,                       PASS(export_entries)},
    {OBJECT,  LATE,                       PASS(bind_links)},
    {OBJECT,  LATE,                       PASS(build_unit_table)},
    {OBJECT,  HAS_HOST,                   PASS(merge_into_host)},
    {OBJECT,  ALWAYS,                     LLVM(delete_unused, "globaldce")},
};
/* clang-format on */

static void run(struct unit *unit, const struct pass *pass)
{
    const struct ir *ir = pass->phase == HOST ? &unit->host : &unit->device;
    if (pass->on_unit) {
        pass->on_unit(unit);
    } else if (pass->on_function) {
        FOR_EACH_OF (function, defined_functions(ir->module))
            pass->on_function(ir, function);
    } else if (pass->on_instruction) {
        rewrite_module(ir, pass->on_instruction, NULL);
    } else if (pass->on_version) {
        FOR_EACH (version, unit->versions)
            if (!version->obstacle)
                pass->on_version(ir, version);
    } else if (pass->select) {
        run_passes_on(&unit->target, pass->select(unit), pass->llvm_passes);
    } else {
        run_passes(pass->is_portable ? NULL : &unit->target, ir->module, pass->llvm_passes);
    }
}

static LLVMModuleRef module_of(const struct unit *unit, const struct pass *pass)
{
    return pass->phase == HOST ? unit->host.module : unit->device.module;
}

/* Change is measured on the IR, since LLVM-C does not tell of its own passes, and ours then cannot be wrong about it.
 */
static bool has_changed(LLVMModuleRef module, char **text)
{
    char *before = *text;
    *text = LLVMPrintModuleToString(module);
    bool differs = !before || strcmp(before, *text) != 0;
    LLVMDisposeMessage(before);
    return differs;
}

static bool applies(const struct unit *unit, const struct pass *pass)
{
    return (modes_of(unit) & pass->condition) == pass->condition;
}

bool run_phase(struct unit *unit, enum phase phase)
{
    char *text = NULL;
    const struct pass *first = passes;
    while (unit->options.link && phase == KERNELS && first->condition != LINKING)
        first++;
    for (const struct pass *pass = first; pass < passes + COUNT_OF(passes); pass++) {
        if (pass->phase != phase || !applies(unit, pass))
            continue;
        run(unit, pass);
        if (unit->dump_stem && phase != HOST && has_changed(unit->device.module, &text))
            write_text(unit->device.module, format_string("%s%03td-%s.ll", unit->dump_stem, pass - passes, pass->name));
        if (has_errors(unit->device.context))
            return false;
        if (unit->options.verify)
            verify_module(module_of(unit, pass), pass->name);
    }
    LLVMDisposeMessage(text);
    return true;
}

static const struct pass *find_pass(const struct pass *from, const char *name)
{
    for (; from < passes + COUNT_OF(passes); from++)
        if (strcmp(from->name, name) == 0)
            return from;
    fail("there is no pass %s, or it comes before the start of its range", name);
}

bool run_named_passes(struct unit *unit, const char *names)
{
    char *rest = format_string("%s", names);
    for (char *name; (name = strsep(&rest, ","));) {
        char *dots = strstr(name, "..");
        if (dots)
            *dots = '\0';
        const struct pass *first = find_pass(passes, name), *last = dots ? find_pass(first, dots + 2) : first;
        if (!dots && first->condition & HAS_HOST && !unit->host.module)
            fail("%s needs --host", name);
        for (const struct pass *pass = first; pass <= last; pass++) {
            if (dots && (pass->phase == LINK || !applies(unit, pass)))
                continue;
            char *text = LLVMPrintModuleToString(module_of(unit, pass));
            run(unit, pass);
            fprintf(stderr, "%s: %s\n", pass->name,
                    has_changed(module_of(unit, pass), &text) ? "changed" : "unchanged");
            LLVMDisposeMessage(text);
            if (has_errors(unit->device.context))
                return false;
            verify_module(module_of(unit, pass), pass->name);
        }
    }
    return true;
}
