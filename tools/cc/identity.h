/* identity.h: what decides an object beyond its source and command line, which ccache and sccache must be told. */
#ifndef TOOLS_CC_IDENTITY_H
#define TOOLS_CC_IDENTITY_H

#include "tools/cc/request.h"

/* One line for this build of cushim, the CPU, and the options that came through the environment. */
const char *identity_of(const struct request *request);
/* Of a file that cannot be read, that of nothing. */
const char *digest_of_file(const char *path);

/* Under a ccache that has not asked for the identity, a header that keeps it from trusting its list of headers alone;
 * it then finds the identity in the output of -E. Otherwise null. */
const char *ccache_guard(void);

#endif
