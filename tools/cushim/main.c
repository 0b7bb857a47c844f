/* main.c: cushim, which runs the subcommand that its first argument names. */
#include "config.h"

#include "tools/cushim/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { USAGE_STATUS = 2, HELP_COLUMN = 28 };

static const struct command {
    const char *name, *usage, *example, *summary;
    int (*run)(const struct arguments *arguments);
} commands[] = {
#define COMMAND(name, usage, example, summary) {#name, usage, example, summary, name##_command},
#include "tools/cushim/commands.def"
#undef COMMAND
};

static const struct command *running;
static struct arguments given;

static void print_call(FILE *stream, const struct command *command, const char *arguments)
{
    fprintf(stream, "  cushim %s%s%s\n", command->name, *arguments ? " " : "", arguments);
}

static void print_usage(FILE *stream, const struct command *command)
{
    print_call(stream, command, command->usage);
    fprintf(stream, "      %s\n", command->summary ? command->summary : "for cushim's own use");
}

static void print_variable(FILE *stream, const char *setting, const char *help)
{
    if (help)
        fprintf(stream, "  %-*s %s\n", HELP_COLUMN, setting, help);
}

static void print_help(FILE *stream)
{
    fputs("Usage: cushim COMMAND [ARGUMENTS]\nRun CUDA programs with or without a GPU.\n\nCommands:\n", stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (commands[i].summary)
            print_usage(stream, &commands[i]);
    fputs("\nEnvironment:\n", stream);
#define VARIABLE(name, value, help) print_variable(stream, "CUSHIM_" #name "=" value, help);
#include "emu/support/environment.def"
#undef VARIABLE
    fputs("\nExamples:\n", stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (commands[i].example)
            print_call(stream, &commands[i], commands[i].example);
}

static void print_command_help(const struct command *command)
{
    puts("Usage:");
    print_usage(stdout, command);
    if (command->example) {
        puts("\nExample:");
        print_call(stdout, command, command->example);
    }
}

/* A command's options are the words with a dash in its help. */
static void refuse_unknown_options(const struct command *command, const struct words *arguments)
{
    struct words known = {0};
    char *help = format("%s %s", command->usage, command->summary ? command->summary : "");
    for (const char *word; (word = strsep(&help, " ,[]\n"));)
        if (word[0] == '-' && !equal(word, "--"))
            add(&known, word);
    FOR_EACH (argument, *arguments) {
        const char *option = format("%.*s", (int)strcspn(argument, "="), argument);
        if (known.count && option[0] == '-' && !has_word(&known, option)) {
            const char *advice = suggestion(option, &known);
            set_failure_status(USAGE_STATUS);
            fail("%s has no option '%s'%s", command->name, option, *advice ? advice : "; see --help");
        }
    }
}

void fail_with_usage(void)
{
    if (!strstr(running->usage, "FILE.cu"))
        refuse_unknown_options(running, &given.own);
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
    add(&names, "--help", "--version");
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
    check_output_at_exit();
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
    given = divide_arguments(argv + 2);
    if (has_word(&given.own, "--help") || has_word(&given.own, "-h")) {
        print_command_help(running);
        return EXIT_SUCCESS;
    }
    return running->run(&given);
}
