/* line_table.c: put the true lines into a unit's line table, which is a program for DWARF's state machine.
 *
 * Stand-ins lie so far apart that each step between two is a DW_LNS_advance_line with an operand of three bytes or
 * more. The true step fits there, padded, so nothing moves:
 *
 *     advance_line 80 80 01  (+16384, to the next stand-in)      to      advance_line 82 80 00  (+2) */
#include "emu/lower/emit/line_table.h"

#include <stdint.h>
#include <string.h>

enum { EXTENDED = 0, ADVANCE_LINE = 3, FIXED_ADVANCE_PC = 9, END_SEQUENCE = 1 };
enum { DIGIT_BITS = 7, DIGIT_MASK = 0x7f, GOES_ON = 0x80, SIGN = 0x40 };

/* What three bytes can step to. Later lines are left out of the table. */
enum { LINE_LIMIT = 1 << 20 };

static int64_t read_leb128(unsigned char **at, bool is_signed)
{
    uint64_t value = 0;
    unsigned shift = 0, digit;
    do {
        digit = *(*at)++;
        value |= (uint64_t)(digit & DIGIT_MASK) << shift;
        shift += DIGIT_BITS;
    } while (digit & GOES_ON);
    return (int64_t)(is_signed && digit & SIGN ? value | UINT64_MAX << shift : value);
}

static void write_leb128(unsigned char *at, const unsigned char *end, int64_t value)
{
    for (; at < end; at++, value >>= DIGIT_BITS)
        *at = (value & DIGIT_MASK) | (at + 1 < end ? GOES_ON : 0);
}

/* The part of the header that describes the opcodes. */
struct opcodes {
    int8_t line_base;
    uint8_t line_range, first_special, operand_counts[];
};

void fill_in_line_table(const struct true_lines *lines, unsigned char *table, size_t size)
{
    uint16_t version;
    uint32_t header_bytes;
    memcpy(&version, table + sizeof(uint32_t), sizeof version);
    unsigned char *header = table + sizeof(uint32_t) + sizeof version + (version >= 5 ? 2 : 0) + sizeof header_bytes;
    memcpy(&header_bytes, header - sizeof header_bytes, sizeof header_bytes);
    const struct opcodes *opcodes = (const struct opcodes *)(header + (version >= 4 ? 3 : 2));

    int64_t stand_in = 1, line = 1;
    for (unsigned char *at = header + header_bytes; at < table + size;) {
        unsigned opcode = *at++;
        if (opcode >= opcodes->first_special) {
            int step = opcodes->line_base + (int)((opcode - opcodes->first_special) % opcodes->line_range);
            stand_in += step;
            line += step;
        } else if (opcode == ADVANCE_LINE) {
            unsigned char *step = at;
            stand_in += read_leb128(&at, true);
            unsigned next = true_line(lines, (size_t)stand_in / STAND_IN_STRIDE);
            next = next < LINE_LIMIT ? next : 0;
            write_leb128(step, at, next - line);
            line = next;
        } else if (opcode == EXTENDED) {
            int64_t length = read_leb128(&at, false);
            if (*at == END_SEQUENCE)
                stand_in = line = 1;
            at += length;
        } else if (opcode == FIXED_ADVANCE_PC) {
            at += sizeof(uint16_t);
        } else {
            for (unsigned i = 0; i < opcodes->operand_counts[opcode - 1]; i++)
                read_leb128(&at, false);
        }
    }
}
