/* encoding.c: undo the encodings in which Windows editors save sources, as their byte-order marks name them. */
#include "tools/cc/rewrite/sources.h"

#include <iconv.h>
#include <string.h>

/* One of UTF-32's starts as one of UTF-16's does, so it comes first. */
static const struct mark {
    const char *bytes;
    size_t length;
    const char *encoding;
} marks[] = {
    {"\xff\xfe\0\0", 4, "UTF-32LE"},
    {"\0\0\xfe\xff", 4, "UTF-32BE"},
    {"\xff\xfe", 2, "UTF-16LE"},
    {"\xfe\xff", 2, "UTF-16BE"},
};

static const char utf8_mark[] = "\xef\xbb\xbf";

/* The compiler reports it, and so only if it reads the file: we follow every #include, even under a false #if. */
static struct text refusal(const char *reason)
{
    struct text text = {0};
    append(&text, format("#error \"%s; save it as UTF-8\"\n", reason));
    return text;
}

static struct text decode(const struct text *text, const struct mark *mark)
{
    size_t unread = text->length - mark->length, capacity = 2 * unread + 1, room = capacity;
    char *input = text->bytes + mark->length, *bytes = allocate(capacity), *output = bytes;
    iconv_t converter = iconv_open("UTF-8", mark->encoding);
    if (converter == (iconv_t)-1)
        return refusal(format("this file is in %s, which this system's iconv lacks", mark->encoding));
    iconv(converter, &input, &unread, &output, &room);
    iconv_close(converter);
    if (unread)
        return refusal(
            format("this file is marked as %s, but is not so from byte %zu on", mark->encoding, text->length - unread));
    return (struct text){bytes, capacity - room, capacity};
}

bool normalize_encoding(struct text *text)
{
    for (const struct mark *mark = marks; mark < marks + COUNT_OF(marks); mark++)
        if (text->length >= mark->length && memcmp(text->bytes, mark->bytes, mark->length) == 0) {
            *text = decode(text, mark);
            return true;
        }
    /* Compilers would warn of each zero byte, and bury the cause. */
    if (text->length >= 2 && memchr(text->bytes, '\0', 2)) {
        *text = refusal("this file has a zero byte in its first character, as UTF-16 without a byte-order mark does");
        return true;
    }
    /* What follows this mark is left alone, since old comments in Latin-1 do no harm. */
    if (!starts_with(string_of(text), utf8_mark))
        return false;
    text->length -= strlen(utf8_mark);
    memmove(text->bytes, text->bytes + strlen(utf8_mark), text->length + 1);
    return true;
}
