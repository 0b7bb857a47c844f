/* check.c: `cushim check`, which is `cushim run` with --check. */
#include "tools/cushim/commands.h"

int check_command(const struct arguments *arguments)
{
    struct arguments checked = {.program = arguments->program};
    if (arguments->own.count)
        add(&checked.own, "--check");
    add_all(&checked.own, &arguments->own);
    return run_command(&checked);
}
