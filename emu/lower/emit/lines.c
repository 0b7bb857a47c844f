/* lines.c: reduce the debugging information to one line of the user's for each instruction, by which a fault names its
 * place. Stacks of inlined calls would cost far more time and room, and widened code has lost their scopes.
 *
 * Needs: the code final.  Leaves: -G's information as it is. */
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/passes.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

struct line {
    LLVMMetadataRef file; /* null for none */
    unsigned number;
};

struct table {
    const struct ir *ir;
    LLVMDIBuilderRef builder;
    struct map lines; /* from each of clang's locations */
};

static const struct line *line_at(struct table *table, LLVMMetadataRef location)
{
    struct line *line = map_get(&table->lines, location);
    if (line)
        return line;
    line = allocate(1, sizeof *line);
    map_put(&table->lines, location, line);
    struct frame frame = frame_at(table->ir->context, location);
    if (frame.is_users && frame.line)
        *line = (struct line){LLVMDIBuilderCreateFile(table->builder, TEXT(frame.path), TEXT("")), frame.line};
    return line;
}

typedef LIST(struct line) line_list;

/* An instruction without a line of its own goes with the one before it. */
static line_list lines_of(struct table *table, const value_list *instructions)
{
    line_list lines = {0};
    struct line last = {0};
    FOR_EACH (instruction, *instructions) {
        LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
        if (location && line_at(table, location)->file)
            last = *line_at(table, location);
        APPEND(&lines, last);
    }
    return lines;
}

struct listing {
    LLVMValueRef function;
    value_list instructions;
    line_list lines;
};

static void annotate(const struct table *table, const struct listing *listing)
{
    struct line last = listing->lines.items[listing->lines.count - 1];
    if (!last.file)
        return;
    LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(table->builder, last.file, NULL, 0, LLVMDIFlagZero);
    LLVMMetadataRef function = LLVMDIBuilderCreateFunction(table->builder, last.file, TEXT(name_of(listing->function)),
                                                           TEXT(""), last.file, 0, type, true, true, 0, 0, true);
    LLVMSetSubprogram(listing->function, function);
    FOR_EACH (line, listing->lines) {
        LLVMMetadataRef scope = line.file && line.file != last.file
                                    ? LLVMDIBuilderCreateLexicalBlockFile(table->builder, function, line.file, 0)
                                    : function;
        LLVMInstructionSetDebugLoc(listing->instructions.items[line_index],
                                   LLVMDIBuilderCreateDebugLocation(table->ir->context, line.number, 0, scope, NULL));
    }
}

static void begin_compile_unit(const struct table *table)
{
    size_t length = 0;
    const char *source = LLVMGetSourceFileName(table->ir->module, &length);
    LLVMDIBuilderCreateCompileUnit(table->builder, LLVMDWARFSourceLanguageC,
                                   LLVMDIBuilderCreateFile(table->builder, source, length, TEXT("")), TEXT("cushim"),
                                   true, TEXT(""), 0, TEXT(""), LLVMDWARFEmissionLineTablesOnly, 0, false, false,
                                   TEXT(""), TEXT(""));
}

void reduce_line_tables(struct unit *unit)
{
    LLVMModuleRef module = unit->device.module;
    struct table table = {.ir = &unit->device, .builder = LLVMCreateDIBuilder(module)};
    LIST(struct listing) listings = {0};
    FOR_EACH_OF (function, defined_functions(module)) {
        value_list instructions = instructions_of(function);
        APPEND(&listings, (struct listing){function, instructions, lines_of(&table, &instructions)});
    }
    LLVMStripModuleDebugInfo(module);

    begin_compile_unit(&table);
    FOR_EACH (listing, listings) {
        annotate(&table, &listing);
        free(listing.instructions.items);
        free(listing.lines.items);
    }
    LLVMDIBuilderFinalize(table.builder);
    LLVMDisposeDIBuilder(table.builder);
}
