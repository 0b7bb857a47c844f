/* module.c: translate a whole module of PTX.
 *
 * Needs: unit->ptx linked, and an empty LLVM module for the CPU.  Leaves: its functions and variables under their own
 * names, each kernel an internal function behind its entry, and every register a stack variable. */
#include "emu/lower/front/ptx/module.h"

#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/parameters.h"
#include "emu/lower/passes.h"

#include <string.h>

static LLVMValueRef declare_function(const struct ir *ir, const char *name, LLVMTypeRef type, LLVMLinkage linkage)
{
    LLVMValueRef function = LLVMAddFunction(ir->module, name, type);
    LLVMSetLinkage(function, linkage);
    add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
    add_attribute(function, LLVMAttributeFunctionIndex, "convergent", 0);
    return function;
}

/* A kernel's name stands for its descriptor. */
static void declare_code(const struct ir *ir, struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_FUNCTION)
        symbol->storage =
            declare_function(ir, symbol->name, type_of_function(ir, symbol->function), linkage_of(symbol));
    else if (symbol->kind == SYMBOL_KERNEL)
        symbol->storage = LLVMAddGlobal(ir->module, ir->i8, format_string("cushim.kernel.%s", symbol->name));
}

static bool translate_statements(struct translator *t, struct lines *lines, const struct ptx_program *program)
{
    if (setjmp(t->site->escape))
        return false;
    for (size_t i = 0; i < program->statements.count; i++) {
        const struct ptx_statement *statement = &program->statements.items[i];
        t->site->line = statement->line;
        LLVMSetCurrentDebugLocation2(t->ir->builder, location_of(lines, statement->location));
        translate_statement(t, statement);
    }
    return true;
}

static void translate_body(const struct unit *unit, struct lines *lines, const struct symbol *symbol, LLVMValueRef body)
{
    const struct ir *ir = &unit->device;
    struct ptx_program program;
    struct ptx_error error;
    if (!cushim_ptx_parse_body(symbol, &program, &error)) {
        report_error_at(ir->context, unit->source, "%s", error.log);
        return;
    }
    const struct ptx_options *options = &symbol->function->options;
    struct translator t = {
        .ir = ir,
        .site = &(struct ptx_site){.ir = ir, .input = unit->source},
        .function = symbol,
        .is_volatile = true,
        .fuses = unit->options.fuse && unit->options.ptxas_fuses && !options->no_fmad && !options->unoptimised,
        .others_flush = unit->options.flush,
    };
    begin_lines_of(lines, symbol, &program);
    position_at_end(ir, LLVMAppendBasicBlockInContext(ir->context, body, "entry"));
    LLVMSetCurrentDebugLocation2(ir->builder, NULL);
    end_guard(&t, new_block(ir, "start"));
    t.epilogue = new_block(ir, "return");
    t.carry = storage_of(&t, &(struct symbol){.name = "carry", .bits = 1});
    receive_parameters(&t, body);
    if (translate_statements(&t, lines, &program)) {
        enter_block(&t, t.epilogue);
        return_results(&t);
    }
    /* Only now, since the builder drops its line at each new block of a function that has one. */
    if (lines->subprogram)
        LLVMSetSubprogram(body, lines->subprogram);
    map_clear(&t.rolled_loops);
    CLEAR(&t.modifiers);
    CLEAR(&t.types);
    cushim_ptx_free_program(&program);
}

static uint32_t threads_in(const unsigned shape[3])
{
    return shape[0] * shape[1] * shape[2];
}

static struct kernel *describe_kernel(const struct unit *unit, const struct symbol *symbol, LLVMValueRef body)
{
    const struct ptx_directives *directives = &symbol->function->directives;
    const unsigned *required = directives->reqntid;
    struct kernel *kernel = allocate(1, sizeof *kernel);
    *kernel = (struct kernel){
        .name = symbol->name,
        .site = site_of(body),
        .descriptor_name = format_string("%s", name_of(symbol->storage)),
        .position = unit->kernels.count,
        .parameter_bytes = symbol->function->parameter_bytes,
        .max_threads = threads_in(*required ? required : directives->maxntid),
    };
    FOR_EACH (formal, symbol->function->parameters)
        APPEND(&kernel->parameters, {formal->offset, formal->size});
    APPEND(&kernel->launches,
           *required ? (struct cushim_xyz){required[0], required[1], required[2]} : unit->options.block);
    if (threads_in(directives->reqnctapercluster) > 1)
        report_error_at(unit->device.context, kernel->site, "cushim lacks clusters, which kernel %s asks for",
                        cushim_demangle(kernel->name));
    return kernel;
}

static void translate_kernel(struct unit *unit, struct lines *lines, const struct symbol *symbol)
{
    const struct ir *ir = &unit->device;
    LLVMValueRef body =
        declare_function(ir, format_string("body.%s", symbol->name),
                         LLVMFunctionType(ir->void_type, TYPES(ir->pointer), false), LLVMInternalLinkage);
    translate_body(unit, lines, symbol, body);
    struct kernel *kernel = describe_kernel(unit, symbol, body);
    mark_parameter_buffer(body);
    APPEND(&unit->kernels, kernel);

    kernel->run_thread =
        begin_function(ir, format_string("thread.%s", kernel->name), ir->void_type, TYPES(ir->pointer));
    LLVMSetLinkage(kernel->run_thread, LLVMExternalLinkage);
    describe_parameter_buffer(kernel->run_thread, kernel);
    build_call(ir, name_of(body), ir->void_type, VALUES(LLVMGetParam(kernel->run_thread, 0)));
    LLVMBuildRetVoid(ir->builder);
}

static size_t count_of(const struct unit *unit, const char *word)
{
    const char *text = LLVMGetBufferStart(unit->device_bitcode), *end = text + LLVMGetBufferSize(unit->device_bitcode);
    size_t count = 0;
    for (; (text = memmem(text, (size_t)(end - text), TEXT(word))); text++)
        count++;
    return count;
}

/* Each instruction says whether it flushes. Either kind may be the rule and the other the exception, which is slower.
 */
static bool mostly_flushes(const struct unit *unit)
{
    return count_of(unit, "add.ftz.f32") + count_of(unit, "mul.ftz.f32") + count_of(unit, "fma.rn.ftz.f32") >
           count_of(unit, "add.f32") + count_of(unit, "mul.f32") + count_of(unit, "fma.rn.f32");
}

void translate_ptx_module(struct unit *unit)
{
    unit->options.flush = mostly_flushes(unit);
    if (unit->options.flush)
        APPEND(&unit->options.for_kernels, "--ftz");
    FOR_EACH (symbol, unit->ptx->symbols)
        declare_code(&unit->device, symbol);
    translate_variables(unit);
    struct lines lines = start_lines(unit);
    FOR_EACH (symbol, unit->ptx->symbols)
        if (symbol->is_defined && symbol->kind == SYMBOL_FUNCTION)
            translate_body(unit, &lines, symbol, symbol->storage);
        else if (symbol->is_defined && symbol->kind == SYMBOL_KERNEL)
            translate_kernel(unit, &lines, symbol);
    finish_lines(&lines);
}
