/* main.c: cushim-kernels, which runs the collection on each back end and prints agreement and time. */
#include "kernels/trial.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { AGREES, DIFFERS, CANNOT_RUN };
enum { MOST_DEVICES = 8, MOST_REPEATS = 1000000 };

static const char usage[] = "usage: cushim-kernels [options] [KERNEL...]\n"
                            "Runs kernels, or all of them, against plain C references.\n\n"
                            "  --backend=NAME   emu, cuda, hip, or a device such as cuda:1; may be repeated\n"
                            "                   (default: CUSHIM_BACKEND, else each one that is usable)\n"
                            "  --size=SIZE      tiny, small (the default) or large\n"
                            "  --repeat=N       report the fastest of N runs (default: 3)\n"
                            "  --image=FILE     a binary PGM file for sobel\n"
                            "  --pictures=DIR   write sobel.pgm and raytrace.ppm into this folder\n"
                            "  --list           print the kernels' names\n\n"
                            "Exits 0 if all agree, 1 if one fails, and 2 if nothing could be run.\n";

static const struct kernel {
    const char *name;
    void (*run)(struct trial *trial);
} kernels[] = {
#define KERNEL(name) {#name, run_##name},
#include "kernels/collection.def"
#undef KERNEL
};

enum { KERNEL_COUNT = sizeof kernels / sizeof *kernels };

struct plan {
    struct options options;
    bool left_out[KERNEL_COUNT];
    cushim_device *devices[MOST_DEVICES];
    int device_count;
};

static _Noreturn void refuse(const char *problem, const char *subject)
{
    fprintf(stderr, "cushim-kernels: error: %s%s\n", problem, subject);
    exit(CANNOT_RUN);
}

static void add_device(struct plan *plan, const char *name)
{
    if (plan->device_count == MOST_DEVICES)
        refuse("too many back ends", "");
    cushim_status status = cushim_open(&plan->devices[plan->device_count++], name);
    if (status != CUSHIM_OK)
        refuse(cushim_status_string(status), "");
}

static void add_usable_devices(struct plan *plan)
{
    const char *name, *setting = getenv("CUSHIM_BACKEND");
    if (setting && *setting) {
        add_device(plan, NULL);
        return;
    }
    for (size_t i = 0; (name = cushim_backend_at(i)); i++) {
        int count;
        cushim_status status = cushim_device_count(name, &count);
        if (status == CUSHIM_OK)
            add_device(plan, name);
        else
            printf("%s: skipped: %s\n", name, cushim_status_string(status));
    }
    if (plan->device_count == 0)
        refuse("no back end is usable", "");
}

static enum size parse_size(const char *text)
{
    static const char *const names[] = {[SIZE_TINY] = "tiny", [SIZE_SMALL] = "small", [SIZE_LARGE] = "large"};
    for (enum size size = SIZE_TINY; size <= SIZE_LARGE; size++)
        if (strcmp(text, names[size]) == 0)
            return size;
    refuse("--size is tiny, small or large, not ", text);
}

static int parse_repeats(const char *text)
{
    char *end;
    long repeats = strtol(text, &end, 10);
    if (*end || repeats < 1 || repeats > MOST_REPEATS)
        refuse("--repeat is a number from 1 to a million, not ", text);
    return (int)repeats;
}

static void choose_kernels(struct plan *plan, char **names)
{
    for (int i = 0; i < KERNEL_COUNT; i++)
        plan->left_out[i] = *names != NULL;
    for (; *names; names++) {
        int i = 0;
        while (i < KERNEL_COUNT && strcmp(*names, kernels[i].name) != 0)
            i++;
        if (i == KERNEL_COUNT)
            refuse("--list has no kernel ", *names);
        plan->left_out[i] = false;
    }
}

static void parse_arguments(struct plan *plan, int argc, char **argv)
{
    static const struct option known[] = {
        {"backend", required_argument, NULL, 'b'},  {"size", required_argument, NULL, 's'},
        {"repeat", required_argument, NULL, 'r'},   {"image", required_argument, NULL, 'i'},
        {"pictures", required_argument, NULL, 'p'}, {"list", no_argument, NULL, 'l'},
        {"help", no_argument, NULL, 'h'},           {0},
    };
    for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;)
        switch (option) {
        case 'b':
            add_device(plan, optarg);
            break;
        case 's':
            plan->options.size = parse_size(optarg);
            break;
        case 'r':
            plan->options.repeats = parse_repeats(optarg);
            break;
        case 'i':
            plan->options.image = optarg;
            break;
        case 'p':
            plan->options.pictures = optarg;
            break;
        case 'l':
            for (int i = 0; i < KERNEL_COUNT; i++)
                puts(kernels[i].name);
            exit(0);
        default:
            fputs(usage, option == 'h' ? stdout : stderr);
            exit(option == 'h' ? 0 : CANNOT_RUN);
        }
    choose_kernels(plan, argv + optind);
}

static bool run(const struct kernel *kernel, cushim_device *device, const struct options *options)
{
    struct trial trial;
    trial_begin(&trial, device, options);
    kernel->run(&trial);
    trial_end(&trial);
    printf("%-13s %-19s %-8s %10.3f  %s %s\n", kernel->name, trial.problem, cushim_backend_name(device),
           trial.milliseconds, trial.failed ? "FAILS:" : "agrees", trial.verdict);
    fflush(stdout);
    return !trial.failed;
}

int main(int argc, char **argv)
{
    static struct plan plan = {.options = {.size = SIZE_SMALL, .repeats = 3}};
    parse_arguments(&plan, argc, argv);
    if (plan.device_count == 0)
        add_usable_devices(&plan);
    for (int d = 0; d < plan.device_count; d++)
        printf("%s: %s\n", cushim_backend_name(plan.devices[d]), cushim_device_name(plan.devices[d]));

    int runs = 0, failures = 0;
    printf("\n%-13s %-19s %-8s %10s  %s\n", "kernel", "problem", "back end", "ms", "against the C reference");
    for (int k = 0; k < KERNEL_COUNT; k++)
        for (int d = 0; d < plan.device_count && !plan.left_out[k]; d++, runs++)
            failures += !run(&kernels[k], plan.devices[d], &plan.options);
    printf("\n%d of %d agree\n", runs - failures, runs);

    for (int d = 0; d < plan.device_count; d++)
        cushim_close(plan.devices[d]);
    return failures ? DIFFERS : AGREES;
}
