/* lines.c: .file and .loc as the line tables that clang would have made, with their stacks of inlined calls. */
#include "emu/lower/front/ptx/module.h"
#include "emu/support/demangle.h"
#include "emu/support/place.h"

#include <string.h>

enum { DWARF_VERSION = 5 };

static void add_flag(const struct ir *ir, const char *name, unsigned value)
{
    LLVMAddModuleFlag(ir->module, LLVMModuleFlagBehaviorWarning, TEXT(name),
                      LLVMValueAsMetadata(constant(ir->i32, value)));
}

/* nvcc's paths start at the root. Messages show them from the working folder, but a late unit serves in any. */
static LLVMMetadataRef file_named(const struct lines *lines, const char *path)
{
    const char *name = lines->is_late ? path : cushim_without_current_folder(path);
    return LLVMDIBuilderCreateFile(lines->builder, TEXT(name), path, name == path ? 0 : (size_t)(name - path) - 1);
}

struct lines start_lines(const struct unit *unit)
{
    const struct ir *ir = &unit->device;
    struct lines lines = {ir->context, LLVMCreateDIBuilder(ir->module), .is_late = unit->options.late};
    add_flag(ir, "Dwarf Version", DWARF_VERSION);
    add_flag(ir, "Debug Info Version", LLVMDebugMetadataVersion());
    LLVMDIBuilderCreateCompileUnit(lines.builder, LLVMDWARFSourceLanguageC, file_named(&lines, unit->source),
                                   TEXT("cushim"), true, TEXT(""), 0, TEXT(""), LLVMDWARFEmissionLineTablesOnly, 0,
                                   false, false, TEXT(""), TEXT(""));
    return lines;
}

/* Of "void tiles::add<int>(int *)", "add<int>". */
static char *short_name(const char *mangled)
{
    SCOPED char *whole = cushim_demangle(mangled);
    const char *start = whole, *end = strrchr(whole, ')');
    for (int depth = 1; end && end > whole && depth; depth += (*end == ')') - (*end == '('))
        end--;
    end = end ? end : whole + strlen(whole);
    int depth = 0;
    for (const char *at = whole; at < end && !starts_with(start, "operator"); at++) {
        depth += !!strchr("(<{", *at) - !!strchr(")>}", *at);
        if (!depth && (*at == ' ' || *at == ':'))
            start = at + 1;
    }
    return format_string("%.*s", (int)(end - start), start);
}

static LLVMMetadataRef new_subprogram(const struct lines *lines, const char *mangled, const struct ptx_location *at)
{
    SCOPED char *name = short_name(mangled);
    LLVMMetadataRef file = file_named(lines, at->file);
    LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(lines->builder, file, NULL, 0, LLVMDIFlagZero);
    return LLVMDIBuilderCreateFunction(lines->builder, file, TEXT(name), TEXT(""), file, at->line, type, false, true,
                                       at->line, LLVMDIFlagZero, true);
}

static const struct ptx_location *first_location(const struct ptx_program *program)
{
    for (size_t i = 0; i < program->statements.count; i++) {
        const struct ptx_location *location = program->statements.items[i].location;
        while (location && location->inlined_at)
            location = location->inlined_at;
        if (location)
            return location;
    }
    return NULL;
}

void begin_lines_of(struct lines *lines, const struct symbol *function, const struct ptx_program *program)
{
    const struct ptx_location *first = first_location(program);
    lines->subprogram = first ? new_subprogram(lines, function->name, first) : NULL;
    map_clear(&lines->locations);
}

static LLVMMetadataRef subprogram_at(struct lines *lines, const struct ptx_location *location)
{
    if (!location->inlined_at)
        return lines->subprogram;
    const char *name = location->function ? location->function : "";
    LLVMMetadataRef key = LLVMMDStringInContext2(lines->context, TEXT(name));
    if (!map_get(&lines->subprograms, key))
        map_put(&lines->subprograms, key, new_subprogram(lines, name, location));
    return map_get(&lines->subprograms, key);
}

LLVMMetadataRef location_of(struct lines *lines, const struct ptx_location *location)
{
    if (!location)
        return lines->subprogram ? LLVMDIBuilderCreateDebugLocation(lines->context, 0, 0, lines->subprogram, NULL)
                                 : NULL;
    LLVMMetadataRef known = map_get(&lines->locations, location);
    if (known)
        return known;
    LLVMMetadataRef scope = subprogram_at(lines, location), file = file_named(lines, location->file);
    if (LLVMDIScopeGetFile(scope) != file)
        scope = LLVMDIBuilderCreateLexicalBlockFile(lines->builder, scope, file, 0);
    LLVMMetadataRef caller = location->inlined_at ? location_of(lines, location->inlined_at) : NULL;
    known = LLVMDIBuilderCreateDebugLocation(lines->context, location->line, location->column, scope, caller);
    map_put(&lines->locations, location, known);
    return known;
}

void finish_lines(struct lines *lines)
{
    LLVMDIBuilderFinalize(lines->builder);
    LLVMDisposeDIBuilder(lines->builder);
    map_clear(&lines->subprograms);
    map_clear(&lines->locations);
}
