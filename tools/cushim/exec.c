/* exec.c: `cushim exec`, which runs a command under the settings that `cushim env` prints. */
#include "tools/cushim/commands.h"
#include "tools/support/process.h"

#include <stdlib.h>

int exec_command(const struct arguments *arguments)
{
    if (!arguments->program.count)
        fail_with_usage();
    struct words settings = toolkit_environment(&arguments->own);
    FOR_EACH (setting, settings)
        putenv((char *)setting);
    become(&arguments->program);
}
