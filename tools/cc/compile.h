/* compile.h: one source to one output. Each compiler has a file, and they share the options in command.c. */
#ifndef TOOLS_CC_COMPILE_H
#define TOOLS_CC_COMPILE_H

#include "tools/cc/request.h"
#include "tools/cc/rewrite/sources.h"

struct job {
    const struct request *request;
    const char *input;
    enum language language;
    const char *output;
    /* Each compiler adds the files that it read, as make spells them. Null unless dependencies are wanted. */
    struct words *prerequisites;
    /* The path of gcov's files, less the extension. Null without --coverage. */
    const char *coverage_stem;
    /* The emulator's copy of the kernels, with no host code, to sit beside a GPU's. */
    bool device_only;
    bool is_image; /* that copy is for the driver to load */
};

/* compile.c: hands the job to one of the compilers below. They all end the tool if they fail. */
void compile(const struct job *job);
/* The back end whose compiler makes the host code and links: never BACKEND_ALL. */
enum backend host_backend(const struct request *request);

void compile_host(const struct job *job);
void compile_with_llvm(const struct job *job);
void write_prebuilt_image(const struct job *job);
void compile_to_ptx(const struct job *job);
void compile_portable(const struct job *job);
void compile_with_nvcc(const struct job *job);
void compile_with_hipcc(const struct job *job);

/* llvm.c: cushim-lower's command for a job, but for its input. */
struct words lower_command(const struct job *job);

/* nvcc.c: the start of a command that compiles or links with NVIDIA's nvcc at that path. */
struct words nvcc_command(const struct request *request, const char *nvcc);
/* The same for the cuda back end, with its architectures. */
struct words gpu_nvcc_command(const struct request *request);
/* Ends a command with the job's source and options, and runs it. */
void run_nvcc(struct words *command, const struct job *job);
/* Adds an option that nvcc will cut at commas and hand to a shell. */
void add_nvcc_list(struct words *command, const char *option, const struct words *values);

/* shell.c: ends the tool if a GPU's compiler would let a shell act on a name or an option. */
void refuse_shell_syntax(const struct request *request);
/* The same for the nvcc front end, which gets nothing of the link. */
void refuse_shell_syntax_in_job(const struct job *job);

/* command.c */

/* Those of -I and -isystem, less any toolkit's. */
struct words users_header_folders(const struct request *request);
struct source *job_sources(const struct job *job, enum dialect dialect);
/* The C or C++ compiler for this request. */
const char *host_compiler(const struct request *request);
/* Whether a folder holds NVIDIA's headers or libraries, which the emulator must never use. */
bool is_nvidia_folder(const char *folder);

/* The macros by which sources know nvcc and cushim. */
void add_identity_macros(struct words *command, const struct job *job);
/* The user's macros and headers, then cushim's folders. `sources` tells which files have been copied. */
void add_preprocessor_options(struct words *command, const struct request *request, enum backend backend,
                              struct source *sources);
/* -std, -O, -g and -w. `line_tables` is the option to use in place of -g. */
void add_code_options(struct words *command, const struct job *job, const char *line_tables);
/* Ends a command with its goal (-c, -E, -M), dependency options, staged input and output, and runs it. */
void run_on_copies(struct words *command, const struct job *job, struct source *sources);
/* For -E: puts what another pass made ahead of the job's output, where a compiler will skip it and a cache will not. */
void prepend_skipped(const struct job *job, const char *path);

/* dependencies.c */

/* Makes a compiler write a rule, if the job wants dependencies. Returns the file for read_rule, or null. */
const char *add_dependency_options(struct words *command, const struct job *job);
/* Adds a rule's files to the job's. Those of `sources` that were copied get their true names back. */
void read_rule(const struct job *job, const char *path, const struct source *sources);
void add_prerequisite(const struct job *job, const char *path);
/* The one rule for all that the job has read. */
const char *rule_for(const struct job *job, const char *target);

/* cccl.c: if the job includes Thrust, CUB or libcu++ and this cushim has none, an explanation will follow the
 * compiler's own message, should the job fail. An #include may lie under a condition that is false, so nothing is said
 * otherwise. */
void watch_for_missing_cccl(const struct job *job);

#endif
