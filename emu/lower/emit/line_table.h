/* line_table.h: the true lines in a unit's DWARF line table. */
#ifndef CUSHIM_LOWER_LINE_TABLE_H
#define CUSHIM_LOWER_LINE_TABLE_H

#include "emu/lower/ir/stand_in_lines.h"

/* Edits, in place, the .debug_line section that LLVM made for one unit. */
void fill_in_line_table(const struct true_lines *lines, unsigned char *table, size_t size);

#endif
