/* source_lines.h: the lines of source behind instructions of the running program. */
#ifndef CUSHIM_SUPPORT_SOURCE_LINES_H
#define CUSHIM_SUPPORT_SOURCE_LINES_H

#include <stddef.h>

/* `site` is "file:line", from the current folder if it lies there; or null if the line is not the user's. */
typedef void cushim_line_visitor(const char *function, const char *site, void *data);

/* Visits the line of each instruction, and then those of the calls at which it was inlined. It takes only the first
 * instructions, which lie in one loaded file, and returns their count. Slow. Visits nothing without addr2line. */
size_t cushim_visit_source_lines(const void *const *instructions, size_t count, cushim_line_visitor *visit, void *data);

#endif
