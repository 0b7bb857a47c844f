/* debug.c: source lines. Of the DWARF sections only the strings are read, for the names of inlined functions.
 *
 *     .loc 1 12 5                                          a call in the kernel
 *     .loc 1 8 3, function_name s0, inlined_at 1 12 5      inside what it calls
 *     .loc 2 40 9, function_name s1, inlined_at 1 8 3      one deeper: "1 8 3" is the latest .loc with that position
 *
 * Files and strings usually follow the functions, so a location is only built when a body is parsed again. */
#include "emu/ptx/parser.h"
#include "emu/support/arithmetic.h"

/* Past these, an outer call or a function's name is forgotten. That bounds what one .loc can cost. */
enum { DEEPEST_INLINING = 200, LONGEST_NAME = 16384 };

struct position {
    unsigned file, line, column;
};

struct known_location {
    struct ptx_location location;
    unsigned depth;
};

/* Writes a string's characters with C's escapes undone, and returns their end. */
static char *unquote(char *out, struct token string)
{
    for (const char *at = string.text + 1, *end = string.text + string.length - 1; at < end;) {
        bool is_escaped = *at == '\\';
        at += is_escaped;
        unsigned code = 0, digits = 0;
        for (; is_escaped && digits < 3 && *at >= '0' && *at <= '7'; digits++)
            code = 8 * code + (*at++ - '0');
        *out++ = (char)(digits ? code : (unsigned char)*at++);
    }
    return out;
}

/* .file 1 ["folder"] "name" [, time, size] */
void cushim_ptx_parse_file(struct parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    unsigned number = cushim_ptx_count(lexer, "a file's number");
    struct token folder = {0}, name = cushim_ptx_expect_kind(lexer, TOKEN_STRING, "a file's name");
    if (lexer->token.kind == TOKEN_STRING) {
        folder = name;
        name = cushim_ptx_advance(lexer);
    }
    while (accept_token(lexer, ","))
        cushim_ptx_expect_kind(lexer, TOKEN_NUMBER, "a number");
    if (!parser->loading)
        return;
    char *path = cushim_ptx_checked(parser, cushim_ptx_allocate(parser->lasting, folder.length + name.length));
    char *end = path;
    if (folder.length > 2 && name.text[1] != '/') {
        end = unquote(path, folder);
        *end++ = '/';
    }
    unquote(end, name);
    struct ptx_name *entry = cushim_ptx_checked(
        parser, cushim_ptx_intern(&parser->loading->tables->files, (const char *)&number, sizeof number));
    entry->value = path;
}

static struct position parse_position(struct lexer *lexer)
{
    struct position position;
    position.file = cushim_ptx_count(lexer, "a file's number");
    position.line = cushim_ptx_count(lexer, "a line");
    position.column = cushim_ptx_count(lexer, "a column");
    return position;
}

/* Null if its file is not known. */
static struct known_location *locate(struct parser *parser, struct position position)
{
    const char *file =
        cushim_ptx_value_of(&parser->input->tables->files, (const char *)&position.file, sizeof position.file);
    if (!file)
        return NULL;
    struct known_location *known = NEW(parser, parser->body.memory, struct known_location);
    known->location = (struct ptx_location){.file = file, .line = position.line, .column = position.column};
    struct ptx_name *entry = cushim_ptx_checked(
        parser, cushim_ptx_intern(&parser->body.positions, (const char *)&position, sizeof position));
    return entry->value = known;
}

static const char *string_at(const struct ptx_tables *tables, struct token label, uint64_t offset)
{
    const size_t *start = cushim_ptx_value_of(&tables->labels, label.text, label.length);
    if (!start && !token_is(label, ".debug_str"))
        return NULL;
    offset += start ? *start : 0;
    if (offset >= tables->strings.count)
        return NULL;
    const char *text = tables->strings.items + offset;
    return memchr(text, '\0', smaller(tables->strings.count - offset, LONGEST_NAME)) ? text : NULL;
}

void cushim_ptx_parse_location(struct parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    struct position position = parse_position(lexer), call = {0};
    struct token label = {0};
    unsigned offset = 0;
    bool is_inlined = accept_token(lexer, ",");
    if (is_inlined) {
        cushim_ptx_expect(lexer, "function_name");
        label = cushim_ptx_expect_kind(lexer, at_token(lexer, ".debug_str") ? TOKEN_DIRECTIVE : TOKEN_WORD, "a label");
        offset = accept_token(lexer, "+") ? cushim_ptx_count(lexer, "an offset") : 0;
        cushim_ptx_expect(lexer, ",");
        cushim_ptx_expect(lexer, "inlined_at");
        call = parse_position(lexer);
    }
    if (parser->loading || !parser->input)
        return;
    const struct known_location *caller = NULL;
    if (is_inlined && !(caller = cushim_ptx_value_of(&parser->body.positions, (const char *)&call, sizeof call)))
        caller = locate(parser, call);
    struct known_location *known = locate(parser, position);
    if (known && caller && caller->depth < DEEPEST_INLINING) {
        known->location.function = string_at(parser->input->tables, label, offset);
        known->location.inlined_at = &caller->location;
        known->depth = caller->depth + 1;
    }
    if (known)
        parser->body.location = &known->location;
}

static void parse_string_data(struct parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    struct ptx_tables *tables = parser->loading->tables;
    if (accept_token(lexer, ".b8")) {
        do
            PUSH(parser, parser->lasting, &tables->strings, (char)cushim_ptx_integer(lexer));
        while (accept_token(lexer, ","));
        return;
    }
    struct token label = cushim_ptx_expect_identifier(lexer, "a label or .b8");
    cushim_ptx_expect(lexer, ":");
    size_t *offset = NEW(parser, parser->lasting, size_t);
    *offset = tables->strings.count;
    struct ptx_name *entry = cushim_ptx_checked(parser, cushim_ptx_intern(&tables->labels, label.text, label.length));
    entry->value = offset;
}

void cushim_ptx_parse_section(struct parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    bool has_strings = token_is(cushim_ptx_expect_kind(lexer, TOKEN_DIRECTIVE, "a section's name"), ".debug_str");
    cushim_ptx_expect(lexer, "{");
    while (!at_token(lexer, "}") && lexer->token.kind != TOKEN_END) {
        if (has_strings)
            parse_string_data(parser);
        else
            cushim_ptx_advance(lexer);
    }
    cushim_ptx_expect(lexer, "}");
}
