/* printer.h: symbols and bodies as PTX text again, in one fixed form. */
#ifndef CUSHIM_PTX_PRINTER_H
#define CUSHIM_PTX_PRINTER_H

#include "emu/ptx/names.h"
#include "emu/ptx/syntax.h"

/* Texts that the inputs keep, numbered from 1 in the order of their first use. */
struct numbering {
    struct ptx_names numbers; /* by their addresses, since they may be long */
    LIST(const char *) texts;
};

struct printer {
    FILE *out;
    struct ptx_arena memory;
    const char **spellings; /* of the module's symbols, by index */
    struct ptx_names taken; /* those spellings */
    struct numbering files, strings;
    struct ptx_names positions; /* the location that was last printed for each */
    bool lacks_memory;
};

/* A register, a variable or a parameter, with no linkage and no semicolon. */
void cushim_ptx_print_declaration(struct printer *printer, const struct symbol *symbol);
/* From .entry or .func to the end of the parameters. */
void cushim_ptx_print_signature(struct printer *printer, const struct symbol *symbol);
void cushim_ptx_print_body(struct printer *printer, const struct symbol *function, const struct ptx_program *program);

/* print_lines.c */

void cushim_ptx_print_location(struct printer *printer, const struct ptx_location *location);
/* The files and strings that the locations have named. */
void cushim_ptx_print_sources(const struct printer *printer);

#endif
