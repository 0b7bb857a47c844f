/* table.h: code that runs when the program or library is loaded. */
#ifndef CUSHIM_LOWER_TABLE_H
#define CUSHIM_LOWER_TABLE_H

#include "emu/lower/ir/ir.h"

/* Ends the function that is being built, and has it run ahead of the program's own constructors. */
void end_constructor(const struct ir *ir);

#endif
