/* main.c: cushim, which runs the subcommand that its first argument names. */
#include "config.h"

#include "tools/cushim/commands.h"
#include "tools/support/message.h"
#include "tools/support/text.h"

#include <stdio.h>
#include <stdlib.h>

enum { USAGE_STATUS = 2 };

static const struct command {
    const char *name, *usage, *summary;
    int (*run)(const struct arguments *arguments);
} commands[] = {
#define COMMAND(name, usage, summary) {#name, usage, summary, name##_command},
#include "tools/cushim/commands.def"
#undef COMMAND
};

static const struct command *running;

static void print_usage(FILE *stream, const struct command *command)
{
    fprintf(stream, "  cushim %s%s%s\n      %s\n", command->name, *command->usage ? " " : "", command->usage,
            command->summary ? command->summary : "for cushim's own use");
}

static void print_help(FILE *stream)
{
    fputs("Usage: cushim COMMAND [ARGUMENTS]\nRun CUDA programs with or without a GPU.\n\nCommands:\n", stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (commands[i].summary)
            print_usage(stream, &commands[i]);
    fputs("\nExamples:\n"
          "  cushim run saxpy.cu\n"
          "  cushim run --engine=fiber -O2 sort.cu -- 1000\n"
          "  cushim exec -- cmake -B build\n",
          stream);
}

void fail_with_usage(void)
{
    fputs("Usage:\n", stderr);
    print_usage(stderr, running);
    exit(USAGE_STATUS);
}

static const struct command *find_command(const char *name)
{
    struct words names = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (equal(commands[i].name, name))
            return &commands[i];
        if (commands[i].summary)
            add(&names, commands[i].name);
    }
    const char *advice = ends_with(name, ".cu") ? format("; did you mean 'run %s'?", name) : suggestion(name, &names);
    fail("unknown command '%s'%s", name, *advice ? advice : "; see --help");
}

static struct arguments divide_arguments(char **words)
{
    struct arguments arguments = {0};
    for (; *words && !equal(*words, "--"); words++)
        add(&arguments.own, *words);
    if (*words)
        add_array(&arguments.program, (const char *const *)words + 1);
    return arguments;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return USAGE_STATUS;
    }
    if (equal(argv[1], "--help") || equal(argv[1], "-h") || equal(argv[1], "help")) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (equal(argv[1], "--version")) {
        puts(PACKAGE_STRING);
        return EXIT_SUCCESS;
    }
    running = find_command(argv[1]);
    struct arguments arguments = divide_arguments(argv + 2);
    if (arguments.own.count && equal(arguments.own.items[0], "--help")) {
        puts("Usage:");
        print_usage(stdout, running);
        return EXIT_SUCCESS;
    }
    return running->run(&arguments);
}
