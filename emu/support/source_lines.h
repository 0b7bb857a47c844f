/* source_lines.h: the lines of source behind instructions of the running program. */
#ifndef CUSHIM_SUPPORT_SOURCE_LINES_H
#define CUSHIM_SUPPORT_SOURCE_LINES_H

#include "emu/abi/abi.h"

#include <stddef.h>

/* `function` is a symbol, mangled or not. Code that is not the user's, or has no line table, has no file and line 0.
 * The strings last as long as the process. */
typedef void cushim_line_visitor(const struct cushim_place *place, void *data);

/* Visits the place of each instruction, and then those of the calls at which it was inlined. The first call after a
 * library was loaded is slow. No call takes the loader's lock. Visits nothing if cushim was built without libbacktrace.
 */
void cushim_visit_source_lines(const void *const *instructions, size_t count, cushim_line_visitor *visit, void *data);

#endif
