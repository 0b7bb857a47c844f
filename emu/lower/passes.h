/* passes.h: the entry point of each pass. pipeline.c runs them in order; each file says what it needs and leaves. */
#ifndef CUSHIM_LOWER_PASSES_H
#define CUSHIM_LOWER_PASSES_H

#include "emu/lower/unit.h"

void load_unit(struct unit *unit);
void lower_unit(struct unit *unit);

void align_casts(struct unit *unit);
void lower_device_launches(struct unit *unit);
void lower_builtins(struct unit *unit);
void define_gpu_arithmetic(struct unit *unit);
void flatten_variables(struct unit *unit);
void wrap_kernels(struct unit *unit);
void instrument_twin(struct unit *unit);
void link_library(struct unit *unit);
void check_undefined(struct unit *unit);
void inline_and_optimize(struct unit *unit);
void lower_index_variables(struct unit *unit);
void optimize_and_fuse_as_nvcc(struct unit *unit);
void fuse_multiply_add(struct unit *unit);
void fuse_as_ptxas(struct unit *unit);
void prepare_flushing(struct unit *unit);
void flush_subnormals(struct unit *unit);
void guard_divisions(struct unit *unit);
void guard_accesses(struct unit *unit);
void count_recursion(struct unit *unit);
void align_objects(struct unit *unit);
void wrap_shared_indices(struct unit *unit);
void lay_out_shared(struct unit *unit);
void mark_polling_loops(struct unit *unit);
void build_simd_code(struct unit *unit);
void prepare_for_fibers(struct unit *unit);
void lower_thread_state(struct unit *unit);
void reduce_line_tables(struct unit *unit);
void detach_host_registration(struct unit *unit);
void study_launches(struct unit *unit);
void build_module_table(struct unit *unit);
void merge_into_host(struct unit *unit);

/* For -G and --coverage. */
void describe_for_debugger(struct unit *unit);
void count_host_lines(struct unit *unit);
void count_device_lines(struct unit *unit);

/* For --exact-math; see exact/. */
void link_libdevice(struct unit *unit);
void hold_approximations(struct unit *unit);
void settle_library_nans(struct unit *unit);
void settle_approximations(struct unit *unit);
void settle_nans(struct unit *unit);
void inline_models(struct unit *unit);

/* For --check; see check/. */
void note_host_lines(struct unit *unit);
void instrument_host(struct unit *unit);
void keep_constant_overruns(struct unit *unit);
void instrument_device(struct unit *unit);
void finish_instrumenting(struct unit *unit);
/* Adds to the module's constructor, at the builder. */
void start_checker(const struct unit *unit);

#endif
