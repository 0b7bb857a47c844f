/* options.h: the options that travel with PTX, as words. */
#ifndef CUSHIM_PTX_OPTIONS_H
#define CUSHIM_PTX_OPTIONS_H

#include "emu/ptx/syntax.h"

/* A pragma that starts so holds options: anywhere, for the whole text; or before a function's body, for that one. */
#define INPUT_PRAGMA "\"cushim options: "
#define FUNCTION_PRAGMA "\"cushim ptxas: "

/* Heeds those of ptxas's options that change what a program does, and passes over all other words. */
void cushim_ptx_read_options(struct ptx_options *options, const char *text, size_t length);
void cushim_ptx_print_options(FILE *out, const struct ptx_options *options);

#endif
