/* cutil_inline_runtime.h: the SDK's name for the runtime's half of cutil_inline.h, which is all that we have. */
#include <cutil_inline.h>
