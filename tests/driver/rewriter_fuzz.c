/* rewriter_fuzz.c: what the rewriter must keep true of any bytes at all. It is libFuzzer's target (`make fuzz`), and
 * rewriter.c feeds it random sources in every `make check`. */
#include "tests/driver/rewriter_fuzz.h"

#include "tools/cc/portable/passes.h"
#include "tools/cc/rewrite/rules.h"
#include "tools/cc/rewrite/sources.h"
#include "tools/support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct source rewritten(const char *bytes, size_t length)
{
    struct text text = {0};
    append_bytes(&text, bytes, length);
    normalize_encoding(&text);
    struct source source = {.path = "input.cu", .tokens = tokenize(text)};
    rewrite_sources(&source, DIALECT_CLANG);
    return source;
}

/* Lines end in LF, CRLF or CR. */
static size_t count_lines(struct text text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += text.bytes[i] == '\n' || (text.bytes[i] == '\r' && text.bytes[i + 1] != '\n');
    return count;
}

/* Each stretch between two tokens, which is where comments are, must come through in order. */
static bool keeps_comments(const struct tokens *tokens, struct text result)
{
    const char *gap = tokens->text.bytes, *at = result.bytes, *end = result.bytes + result.length;
    for (size_t i = 0; i <= tokens->count; i++) {
        const struct token *token = &tokens->items[i];
        size_t length = (size_t)(token->start - gap);
        if (!(at = memmem(at, (size_t)(end - at), gap, length)))
            return false;
        at += length;
        gap = token->start + token->length;
    }
    return true;
}

static bool lies_under(const struct token *token, const char *names)
{
    for (token = token->parent; !token_ends(token); token = token->parent)
        if (token_is_any(token->previous, names) || token_is_any(token->previous->previous, names))
            return true;
    return false;
}

/* A string may move, as part of a launch's configuration. Only assembly is edited, and only a pragma is dropped. */
static bool keeps_strings(const struct tokens *tokens, struct text result)
{
    FOR_EACH_TOKEN (token, tokens) {
        bool is_exempt = lies_under(token, "asm __asm __asm__ _Pragma") ||
                         (token->directive && token_is(token->directive->next, "pragma")) ||
                         strcspn(token->start, "\r\n") < token->length;
        if (token->kind == TOKEN_STRING && !is_exempt &&
            !memmem(result.bytes, result.length, token->start, token->length))
            return false;
    }
    return true;
}

static void require(bool holds, const char *promise, const struct source *source, struct text result)
{
    if (holds)
        return;
    printf("the rewriter must keep %s, but\n%s\nbecame\n%s\n", promise, source->tokens.text.bytes, result.bytes);
    fflush(stdout);
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    struct source source = rewritten((const char *)bytes, length);
    looks_like_cuda(&source.tokens);
    /* These edits otherwise wait for clang to object. */
    FOR_EACH_TOKEN (token, &source.tokens) {
        hide_launch(token);
        if (token_is(token, "__shared__"))
            leave_unconstructed(token);
    }
    struct text result = edited_text(&source.tokens);
    require(count_lines(result) == count_lines(source.tokens.text), "lines", &source, result);
    require(keeps_comments(&source.tokens, result), "comments", &source, result);
    require(keeps_strings(&source.tokens, result), "strings", &source, result);
    rewrite_for_portable_engine(result, false);
    return 0;
}

/* In place of layout.c, which looks for an installation. */
const char *toolkit_path(const char *relative)
{
    return relative;
}

/* The tools never free, by design. */
const char *__asan_default_options(void)
{
    return "detect_leaks=0";
}
