/* file.c: from a source file's bitcode to its object.
 *
 *                                     ┌─ HOST, and KERNELS on those that stay ──────┐
 *     bitcode ─ FRONT ─ split_kernels ┼─ a kernel's text ─ KERNELS ─ UNIT ─ object ─┼─ OBJECT ─ join_objects
 *                                     └─ a kernel's text ─── or from the cache ─────┘
 *
 * Each kernel's unit has an LLVM context of its own, so the branches run side by side. */
#include "emu/lower/file.h"

#include "emu/lower/canonical.h"
#include "emu/lower/crash.h"
#include "emu/lower/device_link.h"
#include "emu/lower/emit/elf.h"
#include "emu/lower/emit/shared_object.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/jobs.h"
#include "emu/lower/pipeline.h"
#include "emu/lower/split.h"
#include "emu/lower/unit_cache.h"
#include "emu/ptx/module.h"

#include <stdatomic.h>
#include <string.h>
#include <time.h>

/* Leaves an empty module, for the first pass to fill. */
static void load_ptx(struct unit *file, LLVMContextRef context)
{
    const char *path = file->options.late ? "PTX" : file->options.device_path;
    struct ptx_error error;
    file->ptx = allocate(1, sizeof *file->ptx);
    if (!cushim_ptx_add(file->ptx, LLVMGetBufferStart(file->device_bitcode), LLVMGetBufferSize(file->device_bitcode),
                        path, NULL, &error) ||
        !cushim_ptx_link(file->ptx, LINK_PARTIAL, &error))
        fail("%s", error.log);
    file->device = ir_open(LLVMModuleCreateWithNameInContext(path, context));
}

struct unit load_file(const struct options *options)
{
    LLVMContextRef context = open_context(stderr, TRUE_LINES);
    struct unit file = {.options = *options, .device_bitcode = read_file(options->device_path)};
    if (options->is_ptx)
        load_ptx(&file, context);
    else if (options->link)
        load_kept_code(&file, context);
    else
        file.device = ir_open(parse_module(context, file.device_bitcode));
    LLVMContextSetDiscardValueNames(context, !options->passes);
    size_t length = 0;
    file.source = format_string("%s", LLVMGetSourceFileName(file.device.module, &length));
    if (options->host_path) {
        file.host = ir_open(parse_module(context, read_file(options->host_path)));
        file.options.triple = format_string("%s", LLVMGetTarget(file.host.module));
    }
    file.target = open_target(&file.options);
    if (options->is_ptx || options->link)
        retarget(&file.target, file.device.module);
    file.dump_stem = options->dump_folder ? format_string("%s/", options->dump_folder) : NULL;
    return file;
}

struct work {
    struct unit *file;
    struct target targets[MOST_WORKERS]; /* one serves one thread at a time */
    bool has_cache;
    struct key file_key;
    atomic_size_t parts_done;
    _Atomic time_t last_note; /* of progress, or the start */
};

static time_t seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec;
}

static void note_progress(struct work *work)
{
    const struct unit *file = work->file;
    size_t done = ++work->parts_done;
    time_t last = work->last_note, now = seconds_now();
    if (done < file->parts.count && now - last >= file->options.patience &&
        atomic_compare_exchange_strong(&work->last_note, &last, now))
        fprintf(stderr, "%s: note: still lowering, with %zu of %zu kernels done\n", file->source, done,
                file->parts.count);
}

static bool lower_kernels(struct unit *unit)
{
    if (!run_phase(unit, KERNELS))
        return false;
    verify_module(unit->device.module, "the last pass");
    return true;
}

static char *text_of(const struct unit *file, struct part *part)
{
    LLVMContextRef context = open_context(stderr, TRUE_LINES);
    LLVMContextSetDiscardValueNames(context, true);
    char *text = canonical_text(extract_kernel(file, part, context), part);
    LLVMContextDispose(context);
    return text;
}

/* `unit` has its options and target. */
static void lower_text(struct unit unit, const char *text, struct part *part)
{
    char *messages = NULL;
    size_t size = 0;
    FILE *log = open_text(&messages, &size);
    LLVMContextRef context = open_context(log, STAND_IN_LINES);
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(TEXT(text), "", true);
    unit.device = ir_open(parse_module(context, buffer));
    LLVMContextSetDiscardValueNames(context, true);

    struct kernel kernel = *part->kernel;
    kernel.site = STAND_IN_KERNEL_SITE;
    kernel.run_thread = LLVMGetNamedFunction(unit.device.module, part->entry_name);
    APPEND(&unit.kernels, &kernel);
    LLVMMemoryBufferRef object =
        lower_kernels(&unit) && run_phase(&unit, UNIT) ? generate_code(&unit.target, unit.device.module) : NULL;
    if (!has_errors(context)) {
        part->object = LLVMGetBufferStart(object);
        part->object_bytes = LLVMGetBufferSize(object);
        part->imports = unit.imports;
        part->kernel->needs = kernel.needs;
    }
    close_text(log);
    part->messages = messages;
    LLVMDisposeMemoryBuffer(buffer);
    LLVMContextDispose(context);
}

static void lower_part(struct work *work, size_t index, struct target *target)
{
    const struct unit *file = work->file;
    struct part *part = file->parts.items[index];
    char *text = text_of(file, part);
    struct key key = unit_key(&work->file_key, part->kernel, text);
    if (!work->has_cache || !load_unit(&key, part)) {
        if (!target->machine)
            *target = open_target(&file->options);
        const char *dump_stem =
            file->dump_stem ? format_string("%skernel%zu-", file->dump_stem, part->kernel->position) : NULL;
        lower_text((struct unit){.options = file->options, .target = *target, .dump_stem = dump_stem}, text, part);
        if (work->has_cache && part->object)
            store_unit(&key, part);
    }
    free(text);
    note_progress(work);
}

static void run_job(void *data, size_t job, unsigned worker)
{
    struct work *work = data;
    blame_crashes_on(work->file, job ? work->file->parts.items[job - 1]->kernel : NULL);
    if (job)
        lower_part(work, job - 1, &work->targets[worker]);
    else if (run_phase(work->file, HOST))
        lower_kernels(work->file);
}

/* In the order of the kernels. Several may have found the same fault in a function that they call. */
static bool report_parts(const struct unit *file)
{
    name_list errors = {0};
    FOR_EACH (part, file->parts) {
        char *rest = fill_in_lines(&part->lines, part->messages);
        for (const char *line; (line = strsep(&rest, "\n"));) {
            bool is_new = *line;
            FOR_EACH (error, errors)
                is_new = is_new && strcmp(line, error) != 0;
            if (is_new)
                fprintf(stderr, "%s\n", line);
            if (is_new && !part->object)
                APPEND(&errors, line);
        }
    }
    return !errors.count;
}

bool lower_file(struct unit *file)
{
    blame_crashes_on(file, NULL);
    if (!run_phase(file, file->options.link ? LINK : FRONT))
        return false;
    struct work work = {.file = file, .targets = {file->target}, .last_note = seconds_now()};
    work.has_cache = file->parts.count && !file->dump_stem && find_file_key(file, &work.file_key);
    run_jobs(1 + file->parts.count, run_job, &work);
    blame_crashes_on(file, NULL);
    if (!report_parts(file) || has_errors(file->device.context) || !run_phase(file, OBJECT))
        return false;

    LLVMMemoryBufferRef own = generate_code(&file->target, file->device.module);
    if (has_errors(file->device.context))
        return false;
    if (file->options.late) {
        write_shared_object(file->options.output_path, LLVMGetBufferStart(own), LLVMGetBufferSize(own));
        return true;
    }
    byte_list object = join_objects(LLVMGetBufferStart(own), file);
    write_file(file->options.output_path, object.items, object.count);
    return true;
}
