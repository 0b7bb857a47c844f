/* passes.h: the passes. pipeline.c says when each runs, and its file what it needs and leaves. */
#ifndef CUSHIM_LOWER_PASSES_H
#define CUSHIM_LOWER_PASSES_H

#include "emu/lower/ir/unit.h"

typedef void unit_pass(struct unit *unit);

/* front/clang */
unit_pass print_named_symbols;
unit_pass detach_host_registration, find_launch_sizes, optimize_host, merge_into_host;
unit_pass lower_device_launches, lower_builtins;
unit_pass describe_for_debugger, flatten_variables, wrap_kernels, detach_assertion_lines, lower_index_variables;
instruction_rewriter align_casts, define_gpu_arithmetic, overflow_divisors;

/* front/ptx */
unit_pass translate_ptx, translate_ptx_module, define_provided_functions, expand_narrow_arithmetic,
    replace_grid_counters;
instruction_rewriter replace_exponential, floor_cheaply;
void recover_pointers(const struct ir *ir, LLVMValueRef function);

/* front/ptx/exact */
unit_pass make_approximations_opaque, fold_approximations, inline_models;
unit_pass canonicalize_library_nans, canonicalize_nans;

/* scalar */
unit_pass retarget_device, link_library, check_undefined, check_host_calls, drop_hints, mark_for_inlining;
unit_pass prepare_flushing, flush_subnormals, inline_spared;
unit_pass align_objects, lay_out_shared, mark_polling_loops, guard_divisions;
unit_pass promote_indirect_calls, inline_real_calls;
value_list grown_functions(const struct unit *unit);
unit_pass open_texture_calls, close_texture_calls, expand_half_conversions;
void postpone_timers(const struct ir *ir, LLVMValueRef function);
value_list mbarrier_users(const struct unit *unit);
instruction_rewriter fold_space_queries, expose_parities, wrap_shared_indices, split_vectors;
value_list functions_with_vectors(const struct unit *unit);

/* instrument */
unit_pass count_host_lines, count_device_lines, guard_accesses, count_recursion;
unit_pass prepare_twin, keep_constant_overruns, emit_events, lower_events, instrument_host;
instruction_rewriter note_host_lines;
/* Adds to the module's constructor, at the builder. */
void start_checker(const struct unit *unit);

/* simd */
unit_pass plan_versions, keep_slot_types, normalise_butterflies, delete_regions, build_finders, mark_cold_code;
unit_pass add_thread_stacks, choose_callees, make_callee_regions, build_vector_functions;

/* emit */
unit_pass prepare_for_fibers, lower_thread_state, reduce_line_tables;
unit_pass export_entries, list_imports, provide_imports;
unit_pass keep_code_for_link, store_kept_code;
unit_pass prefix_variables, gather_constants, build_module_table;
unit_pass declare_links, drop_thread_code, bind_links, build_unit_table;

#endif
