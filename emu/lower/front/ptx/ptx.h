/* ptx.h: translates inline PTX to LLVM IR.
 *
 * Needs: the nvptx module as clang left it.
 * Leaves: in place of each asm, a call to an always-inline function of plain scalar IR on generic pointers, which calls
 * only abi.h's primitives and the device library. */
#ifndef CUSHIM_LOWER_PTX_H
#define CUSHIM_LOWER_PTX_H

#include "emu/lower/ir/unit.h"

void translate_ptx(struct unit *unit);

#endif
