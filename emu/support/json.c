/* json.c: the escapes of RFC 8259. The short ones are C's too. */
#include "emu/support/json.h"

#include <stdbool.h>
#include <string.h>

/* The length of the UTF-8 sequence of several bytes that starts here, or 0. */
static size_t sequence_length(const unsigned char *text)
{
    size_t length = *text >= 0xf5 ? 0 : *text >= 0xf0 ? 4 : *text >= 0xe0 ? 3 : *text >= 0xc2 ? 2 : 0;
    unsigned code = *text & (0x7f >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    bool is_overlong = code < (length == 4 ? 0x10000 : length == 3 ? 0x800 : 0);
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return is_overlong || is_surrogate || code > 0x10ffff ? 0 : length;
}

static void write_string(FILE *out, const char *text, bool keeps_stray_bytes)
{
    static const char escaped[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    fputc('"', out);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t length = sequence_length(at);
        const char *escape = strchr(escaped, *at);
        if (length)
            fwrite(at, 1, length, out);
        else if (escape)
            fprintf(out, "\\%c", letters[escape - escaped]);
        else if (*at < ' ' || (*at > '~' && !keeps_stray_bytes))
            fprintf(out, "\\u%04x", *at);
        else
            fputc(*at, out);
        at += length ? length : 1;
    }
    fputc('"', out);
}

void cushim_write_json_string(FILE *out, const char *text)
{
    write_string(out, text, false);
}

void cushim_write_json_path(FILE *out, const char *path)
{
    write_string(out, path, true);
}
