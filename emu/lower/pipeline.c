/* pipeline.c: the passes that turn a CUDA source's two modules into one host object, in order. */
#include "emu/lower/front/ptx/ptx.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/passes.h"

static void translate_ptx(struct unit *unit)
{
    translate_inline_ptx(unit->device.module, &unit->options);
}

static void retarget_device(struct unit *unit)
{
    retarget(&unit->target, unit->device.module);
}

static void optimize_host(struct unit *unit)
{
    if (unit->host.module)
        run_passes(&unit->target, unit->host.module, format_string("default<O%u>", unit->options.host_level));
}

#define PASS(function) {#function, function}

static const struct {
    const char *name;
    void (*run)(struct unit *unit);
} passes[] = {
    PASS(detach_host_registration),
    PASS(study_launches),
    PASS(count_host_lines),
    PASS(note_host_lines),
    PASS(optimize_host),
    PASS(instrument_host),

    /* From code for a GPU to scalar code that means the same on a CPU. Both engines start from its bits. */
    PASS(align_casts),
    PASS(lower_device_launches),
    PASS(link_libdevice),
    PASS(translate_ptx),
    PASS(define_gpu_arithmetic),
    PASS(retarget_device),
    PASS(lower_builtins),
    PASS(describe_for_debugger),
    PASS(flatten_variables),
    PASS(wrap_kernels),
    PASS(instrument_twin),
    PASS(hold_approximations),
    PASS(settle_library_nans),
    PASS(link_library),
    PASS(prepare_flushing),
    PASS(count_device_lines),
    PASS(inline_and_optimize),
    PASS(check_undefined),
    PASS(settle_approximations),
    PASS(fuse_multiply_add),
    PASS(settle_nans),
    PASS(finish_instrumenting),
    PASS(flush_subnormals),
    PASS(inline_models),
    PASS(align_objects),
    PASS(wrap_shared_indices),
    PASS(lay_out_shared),
    PASS(mark_polling_loops),

    PASS(build_simd_code),
    PASS(guard_divisions),
    PASS(guard_accesses),
    PASS(count_recursion),
    PASS(prepare_for_fibers),
    PASS(lower_thread_state),
    PASS(reduce_line_tables),
    PASS(build_module_table),
};

void load_unit(struct unit *unit)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiscardValueNames(context, !unit->options.dump_folder);
    unit->device_bitcode = read_file(unit->options.device_path);
    unit->device = ir_open(parse_module(context, unit->device_bitcode));
    if (unit->options.host_path) {
        unit->host = ir_open(parse_module(context, read_file(unit->options.host_path)));
        unit->options.triple = format_string("%s", LLVMGetTarget(unit->host.module));
    }
    unit->target = open_target(&unit->options);
}

void lower_unit(struct unit *unit)
{
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        passes[i].run(unit);
        exit_if_errors();
        dump_module(unit, passes[i].name);
    }
    verify_module(unit->device.module);
    merge_into_host(unit);
    write_object(&unit->target, unit->host.module, unit->options.output_path);
}
