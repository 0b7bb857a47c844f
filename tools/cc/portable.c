/* portable.c: compile a CUDA source for the portable engine, with the host's C++ compiler alone. */
#include "tools/cc/compile.h"
#include "tools/support/message.h"

void compile_portable(const struct job *job)
{
    fail("%s: the portable engine is not built", job->input);
}
