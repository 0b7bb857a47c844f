/* commands.h: the subcommands of cushim, and what they share. */
#ifndef TOOLS_CUSHIM_COMMANDS_H
#define TOOLS_CUSHIM_COMMANDS_H

#include "tools/support/support.h"

/* What follows the subcommand's name, on either side of "--". */
struct arguments {
    struct words own, program;
};

/* Each returns the exit status. */
#define COMMAND(name, usage, example, summary) int name##_command(const struct arguments *arguments);
#include "tools/cushim/commands.def"
#undef COMMAND

/* loader.c: sets the dynamic loader's variables for a program, by its name or path, before it starts. */
void steer_loader(const char *name);

/* main.c: shows how the running subcommand is used, and exits with status 2. */
__attribute__((noreturn)) void fail_with_usage(void);

#endif
