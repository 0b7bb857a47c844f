/* main.c: the command line of cushim-lower, which cushim-cc runs on the bitcode that clang makes of a CUDA source. */
#include "emu/lower/crash.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/passes.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static int has_crashed;

static const struct option long_options[] = {
    {"device", required_argument, NULL, 'd'},
    {"host", required_argument, NULL, 'h'},
    {"library", required_argument, NULL, 'l'},
    {"libdevice", required_argument, NULL, 'x'},
    {"engine", required_argument, NULL, 'e'},
    {"architecture", required_argument, NULL, 'a'},
    {"target", required_argument, NULL, 't'},
    {"cpu", required_argument, NULL, 'c'},
    {"features", required_argument, NULL, 'f'},
    {"fmad", required_argument, NULL, 'm'},
    {"ptxas-fmad", required_argument, NULL, 'M'},
    {"no-image", no_argument, NULL, 'N'},
    {"dump", required_argument, NULL, 'D'},
    {"coverage", required_argument, NULL, 'L'},
    {"rdc", no_argument, NULL, 'r'},
    {"ftz", no_argument, NULL, 'z'},
    {"division", required_argument, NULL, 'Q'},
    {"approximate-roots", no_argument, NULL, 'R'},
    {"check", no_argument, NULL, 'C'},
    {"debug", no_argument, NULL, 'g'},
    {"verbose", no_argument, NULL, 'v'},
    {"twin", no_argument, NULL, 'w'},
    {BLAME_OPTION, no_argument, &has_crashed, true},
    {0},
};

static bool choose(const char *value, const char *yes, const char *no)
{
    if (strcmp(value, yes) != 0 && strcmp(value, no) != 0)
        fail("'%s' is neither %s nor %s", value, yes, no);
    return strcmp(value, yes) == 0;
}

static void apply_option(struct options *options, int option, const char *value)
{
    switch (option) {
    case 'd':
        options->device_path = value;
        break;
    case 'h':
        options->host_path = value;
        break;
    case 'l':
        options->library_path = value;
        break;
    case 'x':
        options->libdevice_path = value;
        break;
    case 'o':
        options->output_path = value;
        break;
    case 'e':
        options->simd = choose(value, "simd", "fiber");
        break;
    case 'a':
        options->architecture = (unsigned)strtoul(value, NULL, 10);
        break;
    case 't':
        options->triple = value;
        break;
    case 'c':
        options->cpu = value;
        break;
    case 'f':
        options->features = value;
        break;
    case 'm':
        options->fuse = choose(value, "true", "false");
        break;
    case 'M':
        options->ptxas_fuses = choose(value, "true", "false");
        break;
    case 'N':
        options->has_no_image = true;
        break;
    case 'D':
        options->dump_folder = value;
        break;
    case 'L':
        options->coverage_stem = value;
        break;
    case 'O':
        if (value[0] < '0' || value[0] > '3' || value[1])
            fail("-O%s is not a level from 0 to 3", value);
        options->host_level = (unsigned)(value[0] - '0');
        break;
    case 'r':
        options->relocatable = true;
        break;
    case 'z':
        options->flush = true;
        break;
    case 'Q':
        options->division = choose(value, "approx", "full") ? DIVISION_APPROX : DIVISION_FULL;
        break;
    case 'R':
        options->approximate_roots = true;
        break;
    case 'C':
        options->check = true;
        break;
    case 'g':
        options->debug = true;
        break;
    case 'v':
        options->verbose = true;
        break;
    case 'w':
        options->twin = true;
        break;
    default:
        exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv)
{
    static struct unit unit = {.options = {.simd = true, .fuse = true, .ptxas_fuses = true}};
    for (int option; (option = getopt_long(argc, argv, "o:O:", long_options, NULL)) != -1;)
        if (option)
            apply_option(&unit.options, option, optarg);
    if (optind < argc || !unit.options.device_path || !unit.options.output_path)
        fail("usage: cushim-lower --device=FILE.bc [--host=FILE.bc] [OPTIONS] -o FILE.o");

    if (has_crashed)
        blame_crash(&unit);
    catch_crashes(argv);
    load_unit(&unit);
    lower_unit(&unit);
    return EXIT_SUCCESS;
}
