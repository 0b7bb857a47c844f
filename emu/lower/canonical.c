/* canonical.c: a kernel's IR as a text that changes only when the kernel does.
 *
 * clang numbers things through a whole file, so an edit above a kernel changes all that is marked here:
 *
 *     @.str7 = ...                                        @.str.0 = ...
 *     %p = alloca %struct.anon.4, !dbg !58        to      %p = alloca %t0, !dbg !3
 *     !58 = !DILocation(line: 212, ...)                   !3 = !DILocation(line: 32768, ...)
 *
 * Each is numbered again, in the order in which this module mentions it. LLVM-C can neither rename a type nor change a
 * location, so that is done on the text. The unit is then parsed from this very text, which is also its key in the
 * cache: nothing that the key misses can reach the code. */
#include "emu/lower/canonical.h"

#include <ctype.h>
#include <search.h>
#include <string.h>

#define DIGITS "0123456789"

/* Functions and variables */

/* LLVM-C cannot move a variable, but a new one goes last. */
static LLVMValueRef move_to_end(LLVMValueRef old)
{
    LLVMValueRef variable = LLVMAddGlobal(LLVMGetGlobalParent(old), LLVMGlobalGetValueType(old), "");
    const char *name = format_string("%s", name_of(old));
    LLVMSetInitializer(variable, LLVMGetInitializer(old));
    LLVMSetGlobalConstant(variable, LLVMIsGlobalConstant(old));
    LLVMSetExternallyInitialized(variable, LLVMIsExternallyInitialized(old));
    LLVMSetThreadLocalMode(variable, LLVMGetThreadLocalMode(old));
    LLVMSetLinkage(variable, LLVMGetLinkage(old));
    LLVMSetVisibility(variable, LLVMGetVisibility(old));
    LLVMSetUnnamedAddress(variable, LLVMGetUnnamedAddress(old));
    LLVMSetAlignment(variable, LLVMGetAlignment(old));
    replace_global(old, variable);
    rename_value(variable, name);
    return variable;
}

/* The linker has put the functions in the order of their first use, but the variables in the file's. */
static value_list globals_by_first_use(LLVMModuleRef module)
{
    value_list globals = defined_functions(module);
    SCOPED value_list instructions = {0}, variables = {0};
    FOR_EACH (function, globals)
        FOR_EACH_OF (instruction, instructions_of(function))
            APPEND(&instructions, instruction);
    find_globals_in(&instructions, &variables);
    find_globals_in(&variables, &variables);
    FOR_EACH (variable, variables)
        APPEND(&globals, move_to_end(variable));
    return globals;
}

/* What a compiler has made up has a number after its name, unless it is the first. */
static void renumber_globals(LLVMModuleRef module, struct part *part)
{
    SCOPED value_list globals = globals_by_first_use(module), made_up = {0};
    FOR_EACH (global, globals)
        if (LLVMGetLinkage(global) == LLVMPrivateLinkage ||
            (LLVMIsAGlobalVariable(global) && LLVMGetUnnamedAddress(global) == LLVMGlobalUnnamedAddr)) {
            APPEND(&made_up, global);
            APPEND(&part->renamings, (struct renaming){.in_file = format_string("%s", name_of(global))});
            rename_value(global, "");
        }
    FOR_EACH (global, made_up) {
        struct renaming *renaming = &part->renamings.items[global_index];
        size_t length = strlen(renaming->in_file);
        while (length && strchr("." DIGITS, renaming->in_file[length - 1]))
            length--;
        rename_value(global, format_string("%.*s.%zu", (int)length, renaming->in_file, global_index));
        renaming->in_unit = format_string("%s", name_of(global));
    }
}

/* The text */

struct type_name {
    char *name;
    size_t number;
};

struct node {
    const char *definition; /* what follows "!58 = " */
    size_t number;          /* the new one, plus 1; 0 until it is mentioned */
};

struct writer {
    FILE *out;
    struct true_lines *lines;
    struct map stand_ins; /* from a scope and a true line */
    void *types;          /* a tree of struct type_name */
    size_t type_count;
    LIST(struct node) nodes; /* by their old numbers */
    LIST(size_t) mentioned;
};

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct type_name *)left)->name, ((const struct type_name *)right)->name);
}

static void free_type(void *type)
{
    free(((struct type_name *)type)->name);
    free(type);
}

static const char *end_of_string(const char *quote)
{
    return strchr(quote + 1, '"') + 1;
}

/* These write what `at` starts with, and return its end. */

static const char *write_type(struct writer *writer, const char *at)
{
    const char *end = at[1] == '"' ? end_of_string(at + 1) : at + 1;
    while (isalnum((unsigned char)*end) || (*end && strchr("-$._", *end)))
        end++;
    struct type_name *fresh = allocate(1, sizeof *fresh);
    *fresh = (struct type_name){format_string("%.*s", (int)(end - at), at), writer->type_count};
    const struct type_name *type = *(struct type_name **)tsearch(fresh, &writer->types, by_name);
    fprintf(writer->out, "%%t%zu", type->number);
    if (type == fresh)
        writer->type_count++;
    else
        free_type(fresh);
    return end;
}

static const char *write_mention(struct writer *writer, const char *at)
{
    char *end = NULL;
    size_t old = strtoul(at + 1, &end, 10);
    if (!writer->nodes.items[old].number) {
        APPEND(&writer->mentioned, old);
        writer->nodes.items[old].number = writer->mentioned.count;
    }
    fprintf(writer->out, "!%zu", writer->nodes.items[old].number - 1);
    return end;
}

/* Equal lines of two functions get two stand-ins, since one function may move without the other. */
static size_t stand_in_for(struct writer *writer, size_t scope, unsigned line)
{
    const void *key = (const void *)(uintptr_t)((uint64_t)scope << 32 | line);
    if (!line || writer->lines->numbers.count == UINT32_MAX / STAND_IN_STRIDE)
        return 0;
    if (!map_get(&writer->stand_ins, key)) {
        APPEND(&writer->lines->numbers, line);
        map_put(&writer->stand_ins, key, (void *)(uintptr_t)writer->lines->numbers.count);
    }
    return (uintptr_t)map_get(&writer->stand_ins, key);
}

/* A function's name may hold a line too, as in apply<(lambda at a.cu:12:5)>. */
static const char *write_name(struct writer *writer, const char *at, size_t scope)
{
    for (const char *end = end_of_string(at); at < end;) {
        fputc_unlocked(*at, writer->out);
        char *after = NULL;
        unsigned line = *at++ == ':' && isdigit((unsigned char)*at) ? (unsigned)strtoul(at, &after, 10) : 0;
        if (line && *after == ':' && after[1 + strspn(after + 1, DIGITS)] == ')' && stand_in_for(writer, scope, line)) {
            fprintf(writer->out, STAND_IN_OPENS "%zu" STAND_IN_CLOSES, stand_in_for(writer, scope, line));
            at = after;
        }
    }
    return at;
}

static const char *write_plain(struct writer *writer, const char *at, const char *stops)
{
    if (*at == '%' && !isdigit((unsigned char)at[1]))
        return write_type(writer, at);
    if (*at == '!' && isdigit((unsigned char)at[1]))
        return write_mention(writer, at);
    const char *end = *at == '"' ? end_of_string(at) : at + 1 + strcspn(at + 1, stops);
    fwrite_unlocked(at, 1, end - at, writer->out);
    return end;
}

static void write_node(struct writer *writer, size_t old)
{
    const char *at = writer->nodes.items[old].definition;
    const char *parent = strstr(at, "!DILocation(") ? strstr(at, "scope: !") : NULL;
    size_t scope = parent ? strtoul(parent + strlen("scope: !"), NULL, 10) : old;
    bool is_function = strstr(at, "!DISubprogram(");
    fprintf(writer->out, "!%zu = ", writer->nodes.items[old].number - 1);
    while (*at) {
        if (starts_with(at, "line: ") || starts_with(at, "Line: ")) {
            char *end = NULL;
            unsigned line = (unsigned)strtoul(at + strlen("line: "), &end, 10);
            fprintf(writer->out, "%cine: %zu", *at, stand_in_for(writer, scope, line) * STAND_IN_STRIDE);
            at = end;
        } else {
            at = *at == '"' && is_function ? write_name(writer, at, scope) : write_plain(writer, at, "\"%!lL");
        }
    }
    fputc_unlocked('\n', writer->out);
}

char *canonical_text(LLVMModuleRef module, struct part *part)
{
    renumber_globals(module, part);

    char *text = NULL, *printed = LLVMPrintModuleToString(module), *rest = printed;
    size_t size = 0;
    struct writer writer = {.out = open_text(&text, &size), .lines = &part->lines};
    SCOPED name_list rows = {0};
    /* LLVM prints the nodes last, in the order of their numbers. nvvm.annotations lists all of the file's kernels, and
     * llvm.ident each source of the library. */
    for (const char *row; (row = strsep(&rest, "\n"));)
        if (row[0] == '!' && isdigit((unsigned char)row[1]))
            APPEND(&writer.nodes, (struct node){.definition = strstr(row, "= ") + strlen("= ")});
        else if (row[0] != ';' && !starts_with(row, "!nvvm.annotations") && !starts_with(row, "!llvm.ident"))
            APPEND(&rows, row);
    FOR_EACH (row, rows) {
        while (*row)
            row = write_plain(&writer, row, "\"%!");
        fputc_unlocked('\n', writer.out);
    }
    FOR_EACH (old, writer.mentioned)
        write_node(&writer, old);

    close_text(writer.out);
    tdestroy(writer.types, free_type);
    map_clear(&writer.stand_ins);
    CLEAR(&writer.nodes);
    CLEAR(&writer.mentioned);
    LLVMDisposeMessage(printed);
    return text;
}
