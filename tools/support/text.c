/* text.c: memory and strings for short-lived tools. */
#include "tools/support/support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void require_memory(bool is_there)
{
    if (!is_there)
        fail("out of memory");
}

void *allocate(size_t bytes)
{
    void *memory = calloc(1, bytes);
    require_memory(memory);
    return memory;
}

char *format(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    char *string;
    int length = vasprintf(&string, pattern, arguments);
    va_end(arguments);
    require_memory(length >= 0);
    return string;
}

bool equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool starts_with_any(const char *string, const char *prefixes)
{
    while (*prefixes) {
        size_t length = strcspn(prefixes, " ");
        if (strncmp(string, prefixes, length) == 0)
            return true;
        prefixes += length + (prefixes[length] == ' ');
    }
    return false;
}

bool ends_with(const char *string, const char *suffix)
{
    return strlen(string) >= strlen(suffix) && equal(string + strlen(string) - strlen(suffix), suffix);
}

char *replace_all(const char *string, const char *old, const char *replacement)
{
    struct text result = {0};
    for (const char *found; (found = strstr(string, old)); string = found + strlen(old)) {
        append_bytes(&result, string, (size_t)(found - string));
        append(&result, replacement);
    }
    append(&result, string);
    return result.bytes;
}

void append_bytes(struct text *text, const char *bytes, size_t length)
{
    text->bytes = cushim_grown(text->bytes, &text->capacity, text->length + length + 1, 1);
    require_memory(text->length + length < text->capacity);
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void append(struct text *text, const char *string)
{
    append_bytes(text, string, strlen(string));
}

char *string_of(struct text *text)
{
    append(text, "");
    return text->bytes;
}
