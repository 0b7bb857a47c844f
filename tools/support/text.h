/* text.h: memory and strings for short-lived tools. Nothing is ever freed, and running out of memory ends the tool. */
#ifndef TOOLS_SUPPORT_TEXT_H
#define TOOLS_SUPPORT_TEXT_H

#include "emu/support/list.h"

#include <stdbool.h>
#include <stddef.h>

/* Takes the answer of RESERVE or the like. */
void require_memory(bool is_there);
/* Zeroed. */
__attribute__((returns_nonnull)) void *allocate(size_t bytes);

__attribute__((format(printf, 1, 2), returns_nonnull)) char *format(const char *pattern, ...);

bool equal(const char *a, const char *b);
bool starts_with(const char *string, const char *prefix);
/* `prefixes` has a space between them. */
bool starts_with_any(const char *string, const char *prefixes);
bool ends_with(const char *string, const char *suffix);
char *replace_all(const char *string, const char *old, const char *replacement);

/* A growing run of bytes, followed by a zero once anything has been appended. It starts as {0}. */
struct text {
    char *bytes;
    size_t length, capacity;
};

void append_bytes(struct text *text, const char *bytes, size_t length);
void append(struct text *text, const char *string);
/* Never null. */
char *string_of(struct text *text);

#endif
