/* diagnostic.c: messages that point at the user's own file and line. */
#include "emu/lower/ir/diagnostic.h"

#include "emu/lower/ir/stand_in_lines.h"
#include "emu/support/users_file.h"

#include <llvm-c/DebugInfo.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct diagnostics {
    FILE *log;
    enum numbering numbering;
    bool has_errors;
    struct map known_files, toolkit_files;
};

static void hear_llvm(LLVMDiagnosticInfoRef info, void *data)
{
    struct diagnostics *diagnostics = data;
    LLVMDiagnosticSeverity severity = LLVMGetDiagInfoSeverity(info);
    if (severity == LLVMDSError || severity == LLVMDSWarning)
        fprintf(diagnostics->log, "%s: %s\n", severity == LLVMDSError ? "error" : "warning",
                LLVMGetDiagInfoDescription(info));
    diagnostics->has_errors |= severity == LLVMDSError;
}

LLVMContextRef open_context(FILE *log, enum numbering numbering)
{
    struct diagnostics *diagnostics = allocate(1, sizeof *diagnostics);
    *diagnostics = (struct diagnostics){.log = log, .numbering = numbering};
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, hear_llvm, diagnostics);
    return context;
}

static struct diagnostics *diagnostics_of(LLVMContextRef context)
{
    return LLVMContextGetDiagnosticContext(context);
}

static char *path_of(LLVMMetadataRef scope, bool absolute)
{
    LLVMMetadataRef file = LLVMDIScopeGetFile(scope);
    unsigned name_length = 0, folder_length = 0;
    const char *name = LLVMDIFileGetFilename(file, &name_length);
    const char *folder = LLVMDIFileGetDirectory(file, &folder_length);
    char *relative = format_string("%.*s", (int)name_length, name);
    if (relative[0] == '/' || !folder_length)
        return relative;

    /* clang moves what an absolute path shares with the working folder into the file's own folder. */
    SCOPED char *here = getcwd(NULL, 0);
    bool from_here = here && strlen(here) == folder_length && strncmp(here, folder, folder_length) == 0;
    return from_here && !absolute ? relative : format_string("%.*s/%s", (int)folder_length, folder, relative);
}

static bool is_in_toolkit(LLVMContextRef context, LLVMMetadataRef scope)
{
    struct diagnostics *diagnostics = diagnostics_of(context);
    LLVMMetadataRef file = LLVMDIScopeGetFile(scope);
    if (set_add(&diagnostics->known_files, file) && !cushim_is_users_file(path_of(scope, true)))
        set_add(&diagnostics->toolkit_files, file);
    return map_get(&diagnostics->toolkit_files, file);
}

static const char *function_name(LLVMContextRef context, LLVMMetadataRef scope)
{
    enum { PARENT_OPERAND = 1, NAME_OPERAND = 2 };
    while (LLVMGetMetadataKind(scope) != LLVMDISubprogramMetadataKind)
        scope = LLVMValueAsMetadata(operand(LLVMMetadataAsValue(context, scope), PARENT_OPERAND));
    return metadata_text(operand(LLVMMetadataAsValue(context, scope), NAME_OPERAND));
}

static struct frame frame_in(LLVMContextRef context, LLVMMetadataRef scope, unsigned line, LLVMMetadataRef caller)
{
    return (struct frame){
        path_of(scope, false),         path_of(scope, true), function_name(context, scope), line, caller,
        !is_in_toolkit(context, scope)};
}

struct frame frame_at(LLVMContextRef context, LLVMMetadataRef location)
{
    while (LLVMDILocationGetInlinedAt(location) && is_in_toolkit(context, LLVMDILocationGetScope(location)))
        location = LLVMDILocationGetInlinedAt(location);
    return frame_in(context, LLVMDILocationGetScope(location), LLVMDILocationGetLine(location),
                    LLVMDILocationGetInlinedAt(location));
}

struct frame frame_of(LLVMValueRef where)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(where));
    if (LLVMIsAInstruction(where)) {
        /* Optimisation leaves some instructions without a line; a neighbour's is the next best. */
        for (LLVMValueRef near = where; near; near = LLVMGetNextInstruction(near)) {
            LLVMMetadataRef location = LLVMInstructionGetDebugLoc(near);
            if (location && LLVMDILocationGetLine(location))
                return frame_at(context, location);
        }
        where = function_of(where);
    }
    LLVMMetadataRef subprogram = LLVMIsAFunction(where) ? LLVMGetSubprogram(where) : NULL;
    if (subprogram)
        return frame_in(context, subprogram, LLVMDISubprogramGetLine(subprogram), NULL);
    size_t length = 0;
    const char *source = LLVMGetSourceFileName(LLVMGetGlobalParent(where), &length);
    return (struct frame){.file = source, .path = source, .function = ""};
}

const char *site_of(LLVMValueRef where)
{
    struct frame frame = frame_of(where);
    if (!frame.line)
        return frame.file;
    if (diagnostics_of(LLVMGetTypeContext(LLVMTypeOf(where)))->numbering == TRUE_LINES)
        return format_string("%s:%u", frame.file, frame.line);
    return format_string("%s:" STAND_IN_OPENS "%u" STAND_IN_CLOSES, frame.file, frame.line / STAND_IN_STRIDE);
}

LLVMValueRef line_constant(const struct ir *ir, unsigned line)
{
    if (!line || diagnostics_of(ir->context)->numbering == TRUE_LINES)
        return constant(ir->i32, line);
    LLVMValueRef symbol = LLVMGetNamedGlobal(ir->module, STAND_IN_SYMBOL);
    symbol = symbol ? symbol : LLVMAddGlobal(ir->module, ir->i8, STAND_IN_SYMBOL);
    return LLVMConstPtrToInt(LLVMConstGEP2(ir->i8, symbol, VALUES(constant(ir->i64, line / STAND_IN_STRIDE))), ir->i32);
}

const char *unqualified_name(const char *name)
{
    const char *whole = cushim_demangle(name), *last = strrchr(whole, ':');
    return last ? last + 1 : whole;
}

static void print_message(FILE *log, const char *site, const char *severity, const char *format, va_list arguments)
{
    fprintf(log, "%s: %s: ", site, severity);
    vfprintf(log, format, arguments);
    fputc('\n', log);
}

void report_error_at(LLVMContextRef context, const char *site, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(diagnostics_of(context)->log, site, "error", format, arguments);
    va_end(arguments);
    diagnostics_of(context)->has_errors = true;
}

void report_note(LLVMContextRef context, const char *site, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(diagnostics_of(context)->log, site, "note", format, arguments);
    va_end(arguments);
}

bool has_errors(LLVMContextRef context)
{
    return diagnostics_of(context)->has_errors;
}

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(stderr, "cushim-lower", "error", format, arguments);
    va_end(arguments);
    /* Other threads may be using what LLVM's destructors would free. */
    quick_exit(EXIT_FAILURE);
}
