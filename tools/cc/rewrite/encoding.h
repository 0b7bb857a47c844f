/* encoding.h: source text as compilers want it. */
#ifndef TOOLS_CC_REWRITE_ENCODING_H
#define TOOLS_CC_REWRITE_ENCODING_H

#include "tools/support/text.h"

/* Drops a byte-order mark, and turns the encoding that it names into UTF-8. Text that cannot be read becomes an #error
 * that says why. Returns whether the text changed. */
bool normalize_encoding(struct text *text);

#endif
