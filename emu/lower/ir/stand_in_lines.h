/* stand_in_lines.h: a kernel's own unit does not know its line numbers, so that it stays the same when the kernel
 * moves.
 *
 * Its lines are counted in the order in which its IR mentions them, and the nth has the number n * STAND_IN_STRIDE.
 * The true numbers are filled in when its object joins the file's. They can get there in three ways:
 *
 *     in the line table    as line 49152                       emit/line_table.c
 *     in a text            as "a.cu:\1" "3" "\2"               fill_in_lines, for messages and by emit/imports.c
 *     in a record          as the address cushim.line + 3      emit/elf.c */
#ifndef CUSHIM_LOWER_STAND_IN_LINES_H
#define CUSHIM_LOWER_STAND_IN_LINES_H

#include "emu/lower/ir/support.h"

enum { STAND_IN_STRIDE = 1 << 14 };

#define STAND_IN_SYMBOL "cushim.line"
#define STAND_IN_OPENS "\1"
#define STAND_IN_CLOSES "\2"
/* Number 0 stands for the whole "file:line" of the kernel. */
#define STAND_IN_KERNEL_SITE STAND_IN_OPENS "0" STAND_IN_CLOSES

struct true_lines {
    LIST(unsigned) numbers; /* of the first stand-in, the second, and so on */
    const char *kernel_site;
};

/* The number that the nth stands for; 0, which means no line, if there is none. */
unsigned true_line(const struct true_lines *lines, size_t n);
char *fill_in_lines(const struct true_lines *lines, const char *text);

#endif
