/* link.h: objects to a program, a library or a device-link object. */
#ifndef TOOLS_CC_LINK_H
#define TOOLS_CC_LINK_H

#include "tools/cc/request.h"

/* `inputs` holds objects, libraries and -Wl, options, in the user's order. Ends the tool if it fails. */
void link_inputs(const struct request *request, const struct words *inputs, const char *output);

/* Prints, as `nvcc -v` does, the lines from which CMake learns the toolkit's folders and how to link. */
void describe_toolkit(const struct request *request);

#endif
