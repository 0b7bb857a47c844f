/* request.h: what cushim-cc's command line asks for, and the steps that need nothing else. */
#ifndef TOOLS_CC_REQUEST_H
#define TOOLS_CC_REQUEST_H

#include "tools/support/support.h"

/* The release of nvcc that cushim-cc stands in for. */
#define NVCC_MAJOR "13"
#define NVCC_MINOR "0"
#define NVCC_BUILD "88"

/* How far to go. */
enum goal {
    GOAL_LINK,
    GOAL_ARCHIVE,
    GOAL_DEVICE_LINK,
    GOAL_OBJECT,
    GOAL_PREPROCESS,
    GOAL_DEPENDENCIES,
    /* Images, which the driver loads. */
    GOAL_PTX,
    GOAL_CUBIN,
    GOAL_FATBIN,
    GOAL_GPU_CODE, /* nvcc's own IR and the like */
};

/* These four follow the order of their choices in options.def. */
enum backend { BACKEND_EMU, BACKEND_CUDA, BACKEND_HIP, BACKEND_ALL };
enum engine { ENGINE_SIMD, ENGINE_FIBER, ENGINE_PORTABLE, ENGINE_UNCHOSEN };
enum frontend { FRONTEND_NVCC, FRONTEND_CLANG, FRONTEND_NONE };
enum language { LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_CUDA, LANGUAGE_UNKNOWN };

struct request {
    enum goal goal;
    const char *goal_option; /* as nvcc spells it */
    struct words inputs;
    unsigned language; /* from -x */
    const char *output, *output_folder;

    unsigned backend, engine, frontend;
    const char *target, *cpu;

    struct words macros; /* -DNAME and -UNAME, in order */
    struct words include_folders, system_folders, preincludes;
    const char *standard;

    bool write_dependencies, skip_system_dependencies, phony_dependencies;
    const char *dependency_file, *dependency_target;

    const char *host_compiler, *optimization;
    struct words host_options;
    bool debug, no_warnings;

    const char *architecture;
    struct words gpu_codes, generated_codes;
    bool check, coverage, device_debug, relocatable, fast_math, fuse, flush;
    bool exact_math, precise_division, precise_roots, optimize_device, extended_lambda, relaxed_constexpr;
    const char *default_stream, *fast_compile, *max_registers;
    struct words ptxas_options;

    struct words libraries, library_folders, linker_options;
    bool shared;
    const char *cudart;

    struct words nvcc_options;    /* those that it gets as they were given */
    const char *nvcc_only_option; /* one that no other compiler can honour */
    bool forward_unknown, verbose, dry_run, keep, run;
    const char *keep_folder;
    struct words run_arguments;

    /* Every option as one word, --long-name=value, in order; those of option files and the environment too. */
    struct words options;
    struct words environment; /* what the environment added, by variable */
    const char *identified_compiler;
};

/* options.c. Ends the tool on a bad option, and after --help or --version. */
struct request parse_request(const char *const *arguments);

/* frontend.c: none for a GPU, or for the portable engine. */
enum frontend choose_frontend(const struct request *request);
/* Ends the tool if that one is not built, or cannot do what is asked. */
void check_frontend(const struct request *request);
/* For when the clang front end has refused a file. Says nothing unless the other could serve this request. */
void mention_nvcc_frontend(const struct request *request);

/* ptxas.c: whether ptxas's options let it fuse products into sums. */
bool ptxas_fuses(const struct request *request);
/* All that nvcc would give ptxas and that bears on a kernel. */
struct words ptxas_words(const struct request *request);
/* Ends the tool at one that changes a program in a way that the emulator does not. */
void check_ptxas_options(const struct request *request);

/* replay.c */
void show_replayable_command(const struct request *request);

/* help.c */
void print_help(void);
void print_version(void);

/* architecture.c */

/* What the emulator compiles device code for. */
struct architecture {
    unsigned number;  /* __CUDA_ARCH__ */
    char suffix;      /* the a of sm_90a, the f of sm_100f, or zero */
    const char *list; /* __CUDA_ARCH_LIST__ */
    bool is_runnable; /* on an H100 */
    /* For nvcc's -gencode. The code is PTX, unless the program is to hold nothing that an H100 runs. */
    const char *source, *code;
};

struct architecture emulated_architecture(const struct request *request);
/* Those that only device code sees. */
void add_architecture_macros(struct words *command, const struct request *request);
/* For --list-gpu-arch and --list-gpu-code, whose names start with `prefix`. */
void list_architectures(const char *prefix);
/* The options that choose architectures for nvcc, with those that it has dropped replaced by its oldest. */
struct words nvcc_architectures(const struct request *request, const char *nvcc);

/* target.c: what --target changes when it names another machine than this one. */

/* Chooses its host compiler, or ends the tool if the request cannot be met for it. */
void prepare_for_target(struct request *request);

/* Its own copy of a library that goes into programs, if it has one. */
const char *path_for_target(const struct request *request, const char *native_path);

/* identity.c: what decides an object beyond its source and command line, which ccache and sccache must be told. */

/* One line for this build of cushim, the CPU, and the options that came through the environment. */
const char *identity_of(const struct request *request);
/* Of a file that cannot be read, that of nothing. */
const char *digest_of_file(const char *path);

/* Under a ccache that has not asked for the identity, a header that keeps it from trusting its list of headers alone;
 * it then finds the identity in the output of -E. Otherwise null. */
const char *ccache_guard(void);

/* link.c: objects to a program, a library or a device-link object. */

/* `inputs` holds objects, libraries and -Wl, options, in the user's order. Ends the tool if it fails. */
void link_inputs(const struct request *request, const struct words *inputs, const char *output);

/* Prints, as `nvcc -v` does, the lines from which CMake learns the toolkit's folders and how to link. */
void describe_toolkit(const struct request *request);

#endif
