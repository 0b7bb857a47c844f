/* run.c: `cushim run`, which builds a program in a temporary folder and runs it, and `cushim check`, which adds
 * --check. */
#include "tools/cushim/commands.h"

/* The program takes its first source's name, which is what it sees in argv[0]. */
static const char *program_name(const struct words *options)
{
    FOR_EACH (option, *options)
        if (option[0] != '-' && is_file(option) && *stem_of(option))
            return stem_of(option);
    return "program";
}

static const char *build_program(const struct words *options)
{
    const char *program = scratch_path(program_name(options));
    struct words command = words_of(tool_path("cushim-cc"));
    add_all(&command, options);
    add(&command, "-o", program);
    run_or_exit(&command);
    return program;
}

int run_command(const struct arguments *arguments)
{
    if (!arguments->own.count)
        fail_with_usage();
    if (has_word(&arguments->own, "-o") || has_word(&arguments->own, "-c"))
        fail("run keeps no output; for -o and -c, use cushim-cc");
    struct words command = words_of(build_program(&arguments->own));
    add_all(&command, &arguments->program);
    steer_loader(command.items[0]);
    int status = run(&command);
    report_signal(command.items[0], status);
    return status;
}

int check_command(const struct arguments *arguments)
{
    struct arguments checked = {.program = arguments->program};
    if (arguments->own.count)
        add(&checked.own, "--check");
    add_all(&checked.own, &arguments->own);
    return run_command(&checked);
}
