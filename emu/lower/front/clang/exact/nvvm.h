/* nvvm.h: the arithmetic intrinsics that libdevice is written in. */
#ifndef CUSHIM_LOWER_EXACT_NVVM_H
#define CUSHIM_LOWER_EXACT_NVVM_H

#include "emu/lower/ir/ir.h"

/* In the name of each function that stands for an intrinsic. */
#define INTRINSIC_WRAPPER "cushim.nvvm"

/* Replaces each with a function of one PTX instruction. Where all arithmetic flushes anyway, it loses its .ftz. */
void spell_intrinsics_in_ptx(const struct ir *ir, bool everything_flushes);

#endif
