/* printf.c: device printf. As with a GPU, each conversion is handed to the host's printf, and the result is the number
 * of arguments. */
#include "emu/device/printf.h"

#include "emu/core/exec/gpu.h"
#include "emu/core/exec/runner.h"
#include "emu/device/guard.h"
#include "emu/support/arithmetic.h"
#include "emu/support/list.h"

#include <stdio.h>
#include <string.h>

/* Either a packed buffer or a variadic call's list. */
struct arguments {
    const char *packed;
    size_t offset;
    va_list *list;
    int count;
    const void *caller; /* null for the portable engine, whose strings are the host's */
};

enum type { TYPE_INT, TYPE_LONG, TYPE_DOUBLE, TYPE_POINTER };

union value {
    int as_int;
    long long as_long;
    double as_double;
    const void *as_pointer;
};

typedef LIST(char) text_list;

/* Most lines need no more. */
enum { FIRST_TEXT_BYTES = 512 };

/* One conversion, rewritten for the host: each star is replaced by its number. */
struct conversion {
    char format[96];
    size_t length;
};

static union value take(struct arguments *arguments, enum type type)
{
    union value value = {.as_long = 0};
    arguments->count++;
    if (!arguments->list) {
        size_t bytes = type == TYPE_INT ? sizeof value.as_int : sizeof value;
        arguments->offset = round_up(arguments->offset, bytes) + bytes;
        if (arguments->packed)
            memcpy(&value, arguments->packed + arguments->offset - bytes, bytes);
    } else if (type == TYPE_INT) {
        value.as_int = va_arg(*arguments->list, int);
    } else if (type == TYPE_LONG) {
        value.as_long = va_arg(*arguments->list, long long);
    } else if (type == TYPE_DOUBLE) {
        value.as_double = va_arg(*arguments->list, double);
    } else {
        value.as_pointer = va_arg(*arguments->list, const void *);
    }
    return value;
}

__attribute__((format(printf, 2, 0))) static void append_list(text_list *text, const char *format, va_list values)
{
    va_list again;
    va_copy(again, values);
    size_t room = text->capacity - text->count;
    int bytes = vsnprintf(text->items + text->count, room, format, values);
    if (bytes > 0 && RESERVE(text, (size_t)bytes + 1)) {
        if ((size_t)bytes >= room)
            vsnprintf(text->items + text->count, text->capacity - text->count, format, again);
        text->count += (size_t)bytes;
    }
    va_end(again);
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static void append(text_list *text, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    append_list(text, format, values);
    va_end(values);
}
#pragma GCC diagnostic pop

/* Copies a run of characters from `set`, or as much of it as any sensible format holds. */
static const char *copy_run(struct conversion *conversion, const char *format, const char *set)
{
    size_t length = strspn(format, set);
    size_t kept = smaller(length, 16);
    memcpy(conversion->format + conversion->length, format, kept);
    conversion->length += kept;
    return format + length;
}

static const char *copy_number(struct conversion *conversion, const char *format, struct arguments *arguments)
{
    if (*format != '*')
        return copy_run(conversion, format, "0123456789");
    int number = take(arguments, TYPE_INT).as_int;
    if (number < 0 && conversion->format[conversion->length - 1] == '.')
        conversion->length--; /* a negative precision counts as none */
    else
        conversion->length += (size_t)snprintf(conversion->format + conversion->length, 16, "%d", number);
    return format + 1;
}

static const char *finish(struct conversion *conversion, const char *size, char letter)
{
    snprintf(conversion->format + conversion->length, 4, "%s%c", size, letter);
    return conversion->format;
}

static const char *take_string(struct arguments *arguments)
{
    const char *string = take(arguments, TYPE_POINTER).as_pointer;
    if (string && arguments->caller)
        cushim_guard(NULL, string, 0, arguments->caller);
    return string;
}

/* `start` points at a percent sign. Returns what follows the conversion. */
static const char *convert(text_list *text, const char *start, struct arguments *arguments)
{
    struct conversion conversion = {.format = "%", .length = 1};
    const char *size = copy_number(&conversion, copy_run(&conversion, start + 1, "#0- +"), arguments);
    if (*size == '.') {
        conversion.format[conversion.length++] = '.';
        size = copy_number(&conversion, size + 1, arguments);
    }
    const char *end = size + strspn(size, "hlLzjt");
    char letter = *end;
    end += letter != '\0';
    bool is_integer = letter && strchr("diouxX", letter);
    const char *narrowing = size[0] != 'h' ? "" : size[1] == 'h' ? "hh" : "h";

    if (is_integer && strchr("lLzjt", size[0]))
        append(text, finish(&conversion, "ll", letter), take(arguments, TYPE_LONG).as_long);
    else if (is_integer || letter == 'c')
        append(text, finish(&conversion, is_integer ? narrowing : "", letter), take(arguments, TYPE_INT).as_int);
    else if (letter && strchr("aAeEfFgG", letter))
        append(text, finish(&conversion, "", letter), take(arguments, TYPE_DOUBLE).as_double);
    else if (letter == 's')
        append(text, finish(&conversion, "", letter), take_string(arguments));
    else if (letter == 'p')
        append(text, finish(&conversion, "", letter), take(arguments, TYPE_POINTER).as_pointer);
    else if (letter == '%')
        append(text, "%%");
    else
        append(text, "%.*s", (int)(end - start), start);
    return end;
}

static int print(const char *format, struct arguments *arguments)
{
    if (!format)
        return -1;
    struct cushim_runner *runner = cushim_current_runner();
    cushim_runner_shield(runner, true);
    text_list text = {0};
    for (bool has_room = RESERVE(&text, FIRST_TEXT_BYTES); has_room && *format;) {
        size_t literal = strcspn(format, "%");
        append(&text, "%.*s", (int)literal, format);
        format += literal;
        if (*format)
            format = convert(&text, format, arguments);
    }
    cushim_output_append(runner->device, text.items, text.count);
    CLEAR(&text);
    cushim_runner_shield(runner, false);
    return arguments->count;
}

int cushim_printf(const char *format, const void *arguments)
{
    return print(format, &(struct arguments){.packed = arguments, .caller = __builtin_return_address(0)});
}

int cushim_vprintf(const char *format, va_list arguments)
{
    va_list list;
    va_copy(list, arguments);
    int count = print(format, &(struct arguments){.list = &list});
    va_end(list);
    return count;
}
