/* encoding.c: undo the encodings in which Windows editors save sources. */
#include "tools/cc/rewrite/encoding.h"

#include <stdint.h>

enum {
    BYTE_ORDER_MARK = 0xfeff,
    REPLACEMENT_CHARACTER = 0xfffd,
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    SURROGATE_MASK = 0xfc00,
};

static const char utf8_mark[] = "\xef\xbb\xbf";

static uint32_t unit_at(const struct text *text, size_t index, bool big_endian)
{
    if (2 * index + 1 >= text->length)
        return 0;
    const unsigned char *bytes = (const unsigned char *)text->bytes + 2 * index;
    return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

/* Without a mark, two ASCII characters at the start give UTF-16 away. */
static bool is_utf16(const struct text *text, bool big_endian)
{
    uint32_t first = unit_at(text, 0, big_endian), second = unit_at(text, 1, big_endian);
    return first == BYTE_ORDER_MARK || (first && first < 0x80 && second && second < 0x80);
}

static void append_utf8(struct text *text, uint32_t code)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    size_t more = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    char bytes[4];
    for (size_t i = more; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3f));
    bytes[0] = (char)(leads[more] | code);
    append_bytes(text, bytes, more + 1);
}

static struct text from_utf16(const struct text *text, bool big_endian)
{
    struct text result = {0};
    for (size_t i = unit_at(text, 0, big_endian) == BYTE_ORDER_MARK; i < text->length / 2; i++) {
        uint32_t code = unit_at(text, i, big_endian);
        if ((code & SURROGATE_MASK) == HIGH_SURROGATE &&
            (unit_at(text, i + 1, big_endian) & SURROGATE_MASK) == LOW_SURROGATE)
            code = 0x10000 + ((code - HIGH_SURROGATE) << 10) + (unit_at(text, ++i, big_endian) - LOW_SURROGATE);
        else if ((code & SURROGATE_MASK) == HIGH_SURROGATE || (code & SURROGATE_MASK) == LOW_SURROGATE)
            code = REPLACEMENT_CHARACTER;
        append_utf8(&result, code);
    }
    return result;
}

bool normalize_encoding(struct text *text)
{
    if (is_utf16(text, false) || is_utf16(text, true)) {
        *text = from_utf16(text, !is_utf16(text, false));
        return true;
    }
    if (!starts_with(string_of(text), utf8_mark))
        return false;
    struct text rest = {0};
    append_bytes(&rest, text->bytes + sizeof utf8_mark - 1, text->length - (sizeof utf8_mark - 1));
    *text = rest;
    return true;
}
