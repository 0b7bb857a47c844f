/* nvvm.h: the arithmetic intrinsics that libdevice is written in, and the approximate instructions among them. */
#ifndef CUSHIM_LOWER_EXACT_NVVM_H
#define CUSHIM_LOWER_EXACT_NVVM_H

#include "emu/lower/ir/ir.h"

/* In the name of each function that stands for an intrinsic. */
#define INTRINSIC_WRAPPER "cushim.nvvm"
/* Starts the name of each approximate instruction, until approximations.c inlines its model. */
#define OPAQUE "cushim.opaque."

/* Replaces each intrinsic with a function of one PTX instruction. Where all arithmetic flushes anyway, it loses its
 * .ftz. */
void spell_intrinsics_in_ptx(const struct ir *ir, bool everything_flushes);

#endif
