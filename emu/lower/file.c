/* file.c: from a source file's bitcode to its object. */
#include "emu/lower/file.h"

#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/pipeline.h"

struct unit load_file(const struct options *options)
{
    LLVMContextRef context = open_context(options, stderr);
    struct unit file = {.options = *options, .device_bitcode = read_file(options->device_path)};
    file.device = ir_open(parse_module(context, file.device_bitcode));
    if (options->host_path) {
        file.host = ir_open(parse_module(context, read_file(options->host_path)));
        file.options.triple = format_string("%s", LLVMGetTarget(file.host.module));
    }
    file.target = open_target(&file.options);
    file.dump_stem = options->dump_folder ? format_string("%s/", options->dump_folder) : NULL;
    return file;
}

bool lower_file(struct unit *file)
{
    if (!run_phase(file, FRONT) || !run_phase(file, HOST) || !run_phase(file, KERNELS))
        return false;
    verify_module(file->device.module, "the last pass");
    if (!run_phase(file, OBJECT))
        return false;
    LLVMMemoryBufferRef object = generate_code(&file->target, file->device.module);
    if (has_errors(file->device.context))
        return false;
    write_file(file->options.output_path, LLVMGetBufferStart(object), LLVMGetBufferSize(object));
    return true;
}
