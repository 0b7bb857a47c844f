/* encoding.h: source text as compilers want it. */
#ifndef TOOLS_CC_REWRITE_ENCODING_H
#define TOOLS_CC_REWRITE_ENCODING_H

#include "tools/support/text.h"

/* Turns UTF-16 into UTF-8 and drops a byte-order mark. Returns whether the text changed. */
bool normalize_encoding(struct text *text);

#endif
