/* printer.c: declarations and statements as text.
 *
 * A function's own symbols are named by their numbers, since compilers number labels across a whole file. So no name
 * hides another, and each scope can declare all its symbols at its start. */
#include "emu/ptx/printer.h"

#include "emu/ptx/options.h"

#include <inttypes.h>
#include <string.h>

static void print_name(struct printer *printer, const struct symbol *symbol)
{
    if (symbol->input) {
        fputs(printer->spellings[symbol->index], printer->out);
        return;
    }
    char name[64];
    size_t length = snprintf(name, sizeof name, "%%%zu", symbol->index);
    for (unsigned variant = 0; cushim_ptx_value_of(&printer->taken, name, length); variant++)
        length = snprintf(name, sizeof name, "%%%zu_%u", symbol->index, variant);
    fputs(name, printer->out);
}

static void print_variable(struct printer *printer, const struct symbol *symbol, bool has_name)
{
    static const char *const spaces[] = {
        [SPACE_GENERIC] = "reg",    [SPACE_SHARED] = "shared", [SPACE_GLOBAL] = "global",
        [SPACE_CONSTANT] = "const", [SPACE_LOCAL] = "local",   [SPACE_PARAMETER] = "param"};
    FILE *out = printer->out;
    uint64_t element_bytes = (uint64_t)symbol->vector_length * ((symbol->type->bits + 7) / 8);
    fprintf(out, ".%s%s", spaces[symbol->space], symbol->is_managed ? " .attribute(.managed)" : "");
    if (symbol->alignment != element_bytes)
        fprintf(out, " .align %" PRIu64, symbol->alignment);
    if (symbol->vector_length > 1)
        fprintf(out, " .v%u", symbol->vector_length);
    fprintf(out, " .%s ", symbol->type->name);
    if (has_name)
        print_name(printer, symbol);
    else
        fputc('_', out);
    if (symbol->is_array && (symbol->size || symbol->is_defined))
        fprintf(out, "[%" PRIu64 "]", symbol->size / element_bytes);
    else if (symbol->is_array)
        fputs("[]", out);
}

void cushim_ptx_print_declaration(struct printer *printer, const struct symbol *symbol)
{
    print_variable(printer, symbol, true);
}

static void print_parameters(struct printer *printer, const symbol_list *parameters, bool have_names)
{
    fputc('(', printer->out);
    FOR_EACH (parameter, *parameters) {
        fputs(parameter_index ? ", " : "", printer->out);
        print_variable(printer, parameter, have_names);
    }
    fputc(')', printer->out);
}

static void print_directives(FILE *out, const struct ptx_directives *directives)
{
#define SHAPE(name)                                                                                                    \
    if (directives->name[0])                                                                                           \
        fprintf(out, " ." #name " %u, %u, %u", directives->name[0], directives->name[1], directives->name[2]);
#define NUMBER(name)                                                                                                   \
    if (directives->name)                                                                                              \
        fprintf(out, " ." #name " %u", directives->name);
#define FLAG(name)                                                                                                     \
    if (directives->name)                                                                                              \
        fputs(" ." #name, out);
#include "emu/ptx/directives.def"
#undef SHAPE
#undef NUMBER
#undef FLAG
}

void cushim_ptx_print_signature(struct printer *printer, const struct symbol *symbol)
{
    bool has_names = symbol->kind != SYMBOL_PROTOTYPE;
    fputs(symbol->kind == SYMBOL_KERNEL ? ".entry " : has_names ? ".func " : ".callprototype ", printer->out);
    if (symbol->function->results.count) {
        print_parameters(printer, &symbol->function->results, has_names);
        fputc(' ', printer->out);
    }
    if (has_names)
        print_name(printer, symbol);
    else
        fputc('_', printer->out);
    print_parameters(printer, &symbol->function->parameters, has_names);
    if (symbol->kind != SYMBOL_KERNEL)
        print_directives(printer->out, &symbol->function->directives);
}

static void print_integer(FILE *out, uint64_t number, bool is_unsigned)
{
    if (is_unsigned)
        fprintf(out, "%" PRIu64 "U", number);
    else if (number == (uint64_t)INT64_MIN)
        fprintf(out, "(.s64)%" PRIu64, number);
    else
        fprintf(out, "%" PRId64, (int64_t)number);
}

static void print_term(struct printer *printer, const struct term *term);

static void print_terms(struct printer *printer, const char *before, struct term *const *terms, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ", " : before, printer->out);
        print_term(printer, terms[i]);
    }
}

static void print_named(struct printer *printer, const struct term *term)
{
    FILE *out = printer->out;
    fputs(term->inverted ? "!" : "", out);
    fputs(term->negated ? "-" : "", out);
    if (term->symbol)
        print_name(printer, term->symbol);
    else if (term->name)
        fputs(term->name, out);
    if (term->selector)
        fprintf(out, ".%s", term->selector);
    if (term->number || !term->name) {
        fputs(term->name ? "+" : "", out);
        print_integer(out, term->number, false);
    }
}

static void print_term(struct printer *printer, const struct term *term)
{
    FILE *out = printer->out;
    switch (term->kind) {
    case TERM_INTEGER:
        print_integer(out, term->number, term->is_unsigned);
        break;
    case TERM_SINGLE:
        fprintf(out, "0f%08" PRIX64, term->number);
        break;
    case TERM_DOUBLE:
        fprintf(out, "0d%016" PRIX64, term->number);
        break;
    case TERM_NAME:
        print_named(printer, term);
        break;
    case TERM_ADDRESS:
        fputc('[', out);
        print_named(printer, term);
        print_terms(printer, ", ", term->elements.items, term->elements.count);
        fputc(']', out);
        break;
    case TERM_VECTOR:
    case TERM_LIST:
        fputc(term->kind == TERM_LIST ? '(' : '{', out);
        print_terms(printer, "", term->elements.items, term->elements.count);
        fputc(term->kind == TERM_LIST ? ')' : '}', out);
        break;
    }
    if (term->partner)
        print_terms(printer, "|", &term->partner, 1);
}

static void print_local(struct printer *printer, const struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_LABEL)
        return;
    if (symbol->type) {
        print_variable(printer, symbol, true);
    } else {
        print_name(printer, symbol);
        fputs(": ", printer->out);
        if (symbol->kind == SYMBOL_PROTOTYPE)
            cushim_ptx_print_signature(printer, symbol);
        else
            print_terms(printer, symbol->targets.items[0]->symbol->function ? ".calltargets " : ".branchtargets ",
                        symbol->targets.items, symbol->targets.count);
    }
    fputs(";\n", printer->out);
}

static size_t depth_of(const struct ptx_scope *scope)
{
    size_t depth = 0;
    for (; scope; scope = scope->parent)
        depth++;
    return depth;
}

/* Either may be null, for the outside of the function. */
static void change_scope(struct printer *printer, const struct ptx_scope *from, const struct ptx_scope *to)
{
    if (from == to)
        return;
    if (from && depth_of(from) >= depth_of(to)) {
        fputs("}\n", printer->out);
        change_scope(printer, from->parent, to);
        return;
    }
    change_scope(printer, from, to->parent);
    fputs("{\n", printer->out);
    FOR_EACH (symbol, to->symbols)
        print_local(printer, symbol);
}

static void print_statement(struct printer *printer, const struct ptx_statement *statement)
{
    FILE *out = printer->out;
    if (statement->label) {
        print_name(printer, statement->label);
        fputs(":\n", out);
        return;
    }
    if (statement->pragma) {
        fprintf(out, ".pragma \"%s\";\n", statement->pragma);
        return;
    }
    if (statement->guard) {
        print_terms(printer, "@", &statement->guard, 1);
        fputc(' ', out);
    }
    fputs(statement->mnemonic, out);
    struct term *const *operands = statement->operands.items;
    size_t count = statement->operands.count;
    bool lacks_results = count && operands[0]->kind == TERM_LIST && !operands[0]->elements.count;
    if (count)
        print_terms(printer, " ", operands + lacks_results, count - lacks_results);
    fputs(";\n", out);
}

void cushim_ptx_print_body(struct printer *printer, const struct symbol *function, const struct ptx_program *program)
{
    const struct ptx_directives *directives = &function->function->directives;
    if (function->kind == SYMBOL_KERNEL)
        print_directives(printer->out, directives);
    fputs(directives->nounroll ? "\n.pragma \"nounroll\";\n" : "\n", printer->out);
    cushim_ptx_print_options(printer->out, &function->function->options);
    printer->positions = (struct ptx_names){.memory = &printer->memory};
    const struct ptx_scope *scope = program->outermost;
    const struct ptx_location *location = NULL;
    change_scope(printer, NULL, scope);
    for (size_t i = 0; i < program->statements.count; i++) {
        const struct ptx_statement *statement = &program->statements.items[i];
        change_scope(printer, scope, statement->scope);
        if (statement->location != location)
            cushim_ptx_print_location(printer, statement->location);
        print_statement(printer, statement);
        scope = statement->scope;
        location = statement->location;
    }
    change_scope(printer, scope, NULL);
}
