/* forms.c: holds a module's instructions to their rows of opcodes.def, so that a bad one fails the load as on a GPU.
 *
 * It refuses only what ptxas refuses too. Words that do not go together are found when the kernel is translated. */
#include "emu/ptx/parser.h"

static bool is_listed(const char *list, const char *word, size_t length)
{
    for (size_t span = 0; *list; list += span + (list[span] == ' ')) {
        span = strcspn(list, " ");
        if (span == length && memcmp(list, word, length) == 0)
            return true;
    }
    return false;
}

struct ptx_form cushim_ptx_read_form(struct lexer *lexer, const char *mnemonic, unsigned line)
{
    struct ptx_form form = {.opcode = cushim_ptx_find_opcode(mnemonic)};
    if (!form.opcode)
        cushim_ptx_refuse_at(lexer, line, "PTX has no instruction %s", mnemonic);
    unsigned type_count = 0;
    for (const char *word = mnemonic; form.opcode->words && (word = strchr(word, '.'));) {
        size_t length = strcspn(++word, ".");
        if (!is_listed(form.opcode->words, word, length))
            cushim_ptx_refuse_at(lexer, line, "%s takes no .%.*s", form.opcode->name, (int)length, word);
        const struct ptx_type *type = cushim_ptx_type_named(word, length);
        if (type)
            form.type = type_count++ ? NULL : type;
        form.is_wide |= is_listed("wide", word, length);
    }
    if (!type_count && form.opcode->operands && strpbrk(form.opcode->operands, "dsD"))
        cushim_ptx_refuse_at(lexer, line, "%s lacks a type", mnemonic);
    return form;
}

static bool is_integer(const struct ptx_type *type)
{
    return type->kind & (KIND_SIGNED | KIND_UNSIGNED);
}

/* Only plain registers and real literals are judged. ptxas takes an f16x2 register for nearly any type. */
static bool has_type(const struct term *term, const struct ptx_type *type, unsigned bits)
{
    if (term->kind == TERM_SINGLE || term->kind == TERM_DOUBLE)
        return !is_integer(type);
    const struct symbol *symbol = term->symbol;
    if (term->kind != TERM_NAME || !symbol || symbol->kind != SYMBOL_REGISTER || symbol->vector_length > 1 ||
        term->selector || symbol->type == &ptx_f16x2)
        return true;
    bool mixes =
        (is_integer(type) && symbol->type->kind == KIND_REAL) || (type->kind == KIND_REAL && is_integer(symbol->type));
    return symbol->bits == bits && !mixes;
}

static bool suits(const struct ptx_form *form, char letter, const struct term *term)
{
    if (letter == 'x')
        return true;
    if ((letter == 'a') != (term->kind == TERM_ADDRESS))
        return false;
    if (strchr("dDr", letter) && term->kind != TERM_NAME && term->kind != TERM_VECTOR)
        return false;
    if (letter == 'p')
        return has_type(term, &ptx_pred, ptx_pred.bits);
    if (strchr("ar", letter) || !form->type)
        return true;
    return has_type(term, form->type, form->type->bits << (form->is_wide && strchr("DS", letter)));
}

void cushim_ptx_check_operands(struct lexer *lexer, const struct ptx_form *form, const struct ptx_statement *statement)
{
    const char *letters = form->opcode->operands;
    if (!letters)
        return;
    if (statement->operands.count < strcspn(letters, "/"))
        cushim_ptx_refuse_at(lexer, statement->line, "%s has too few operands", statement->mnemonic);
    FOR_EACH (term, statement->operands) {
        letters += *letters == '/';
        if (!*letters)
            cushim_ptx_refuse_at(lexer, statement->line, "%s has too many operands", statement->mnemonic);
        if (!suits(form, *letters++, term))
            cushim_ptx_refuse_at(lexer, statement->line, "operand %zu does not suit %s", term_index + 1,
                                 statement->mnemonic);
    }
}
