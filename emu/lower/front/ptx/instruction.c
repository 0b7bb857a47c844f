/* instruction.c: finds an instruction in the table, and hands out its modifiers and types to its family. */
#include "emu/lower/front/ptx/translator.h"
#include "emu/lower/ir/diagnostic.h"

#include <stdarg.h>
#include <string.h>

enum admitted_types { ANY, INTEGER, PACKED, LOGICAL, REAL };

static const struct row {
    const char *name;
    void (*translate)(struct translator *t);
    enum admitted_types types;
    int variant;
} rows[] = {
#define INSTRUCTION(name, types, function, variant) {name, function, types, variant},
#include "emu/lower/front/ptx/instructions.def"
#undef INSTRUCTION
};

static bool admits(enum admitted_types admitted, const struct ptx_type *type)
{
    if (admitted == ANY || !type)
        return admitted == ANY;
    if (type->kind == KIND_REAL)
        return admitted == REAL && type->element->bits >= 16 && type != &ptx_tf32;
    if (type->kind == KIND_PREDICATE)
        return admitted == LOGICAL;
    return admitted != REAL && type->bits >= 16 && type->bits <= 64 && (type->element == type || admitted == PACKED);
}

static const struct row *find_row(const struct translator *t)
{
    const char *mnemonic = t->statement->mnemonic;
    const struct ptx_type *last = t->types.count ? t->types.items[t->types.count - 1] : NULL;
    const struct row *best = NULL;
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (starts_with(mnemonic, row->name) && strchr(".", mnemonic[strlen(row->name)]) && admits(row->types, last) &&
            (!best || strlen(row->name) > strlen(best->name)))
            best = row;
    if (!best)
        reject_instruction(t);
    return best;
}

static void split_mnemonic(struct translator *t, const char *text)
{
    t->modifiers.count = t->types.count = t->types_taken = t->operands_taken = 0;
    char *rest = format_string("%s", text);
    for (const char *part; (part = strsep(&rest, "."));) {
        const struct ptx_type *type = cushim_ptx_type_named(part, strlen(part));
        if (type)
            APPEND(&t->types, type);
        else if (*part)
            APPEND(&t->modifiers, part);
    }
}

static void translate_instruction(struct translator *t)
{
    const char *mnemonic = t->statement->mnemonic;
    split_mnemonic(t, mnemonic);
    const struct row *row = find_row(t);
    split_mnemonic(t, mnemonic + strlen(row->name));
    t->variant = row->variant;
    row->translate(t);
    if (t->modifiers.count)
        reject(t->site, "cushim lacks .%s in the instruction %s", t->modifiers.items[0], mnemonic);
    if (t->types_taken < t->types.count)
        reject_instruction(t);
    if (has_operand(t, t->operands_taken))
        reject(t->site, "%s has too many operands", mnemonic);
}

/* These take their guards themselves. */
static bool is_jump(const char *mnemonic)
{
    return starts_with(mnemonic, "bra") || starts_with(mnemonic, "ret");
}

void translate_statement(struct translator *t, const struct ptx_statement *statement)
{
    t->statement = statement;
    if (statement->pragma) {
        if (strcmp(statement->pragma, "nounroll") == 0)
            set_add(&t->rolled_loops, LLVMGetInsertBlock(t->ir->builder));
    } else if (statement->label) {
        enter_block(t, block_of_label(t, statement->label));
    } else if (statement->guard && !is_jump(statement->mnemonic)) {
        LLVMBasicBlockRef after = begin_guard(t, read_term(t, statement->guard, &ptx_pred));
        translate_instruction(t);
        end_guard(t, after);
    } else {
        translate_instruction(t);
    }
}

static const char *place_in_module(const struct ptx_site *site)
{
    LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(site->ir->builder);
    struct frame frame = location ? frame_at(site->ir->context, location) : (struct frame){0};
    return format_string("%s:%u", frame.line ? frame.file : site->input, frame.line ? frame.line : site->line);
}

void reject(struct ptx_site *site, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (site->call)
        report_error(site->call, "inline PTX: %s", message);
    else
        report_error_at(site->ir->context, place_in_module(site), "%s", message);
    longjmp(site->escape, 1);
}

void reject_instruction(const struct translator *t)
{
    reject(t->site, "cushim lacks the instruction %s", t->statement->mnemonic);
}

/* Removes the first modifier that starts with `length` characters of `name`, and with `whole` has no more. */
static const char *take_matching(struct translator *t, const char *name, size_t length, bool whole)
{
    for (size_t i = 0; i < t->modifiers.count; i++) {
        const char *modifier = t->modifiers.items[i];
        if (strncmp(modifier, name, length) == 0 && (!whole || !modifier[length])) {
            for (t->modifiers.count--; i < t->modifiers.count; i++)
                t->modifiers.items[i] = t->modifiers.items[i + 1];
            return modifier + length;
        }
    }
    return NULL;
}

bool has_modifier(const struct translator *t, const char *name)
{
    FOR_EACH (modifier, t->modifiers)
        if (strcmp(modifier, name) == 0)
            return true;
    return false;
}

bool take_modifier(struct translator *t, const char *name)
{
    return take_matching(t, name, strlen(name), true);
}

const char *take_prefixed(struct translator *t, const char *prefix)
{
    return take_matching(t, prefix, strlen(prefix), false);
}

int take_choice(struct translator *t, const char *names)
{
    for (int position = 0; *names; position++) {
        size_t length = strcspn(names, " ");
        if (take_matching(t, names, length, true))
            return position;
        names += length + (names[length] == ' ');
    }
    return -1;
}

int require_choice(struct translator *t, const char *names)
{
    int position = take_choice(t, names);
    if (position < 0)
        reject(t->site, "cushim lacks the instruction %s; it knows the forms with one of: %s", t->statement->mnemonic,
               names);
    return position;
}

const struct ptx_type *take_type(struct translator *t)
{
    if (t->types_taken == t->types.count)
        reject_instruction(t);
    return t->types.items[t->types_taken++];
}

unsigned take_vector_length(struct translator *t)
{
    return 1U << (take_choice(t, "v2 v4 v8") + 1);
}
