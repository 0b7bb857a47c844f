/* clang.h: clang's two passes over a CUDA source, for the simd and fiber engines. */
#ifndef TOOLS_CC_CLANG_H
#define TOOLS_CC_CLANG_H

#include "tools/cc/compile.h"

enum side { DEVICE, HOST, SIDE_COUNT };

struct bitcode {
    const char *device;
    const char *host; /* null if the job wants device code only */
};

/* passes.c. The IR is unoptimised. Ends the tool with clang's messages if the source is wrong. */
struct bitcode compile_to_bitcode(const struct job *job);

/* host_options.c: those of -Xcompiler that this side needs, less any that only g++ knows. */
void add_host_options(struct words *command, const struct request *request, enum side side);

/* clang.c. The start of a command, with none of the user's options and no headers. */
struct words bare_clang_command(const struct request *request, enum side side);
/* All of a command but its goal, input and output. */
struct words clang_command(const struct job *job, enum side side, const struct words *options);
/* The job's files, as rewritten for the first run. */
struct source *clang_sources(const struct job *job);
/* The options by which clang reads the sources as they now stand. */
struct words overlay_options(const struct source *sources);
/* For -E and -M, which cover both passes. As with nvcc, it is the device's text that a compiler would see. */
void preprocess_with_clang(const struct job *job);
/* The instruction sets of the CPU that --cpu names, as "+a,+b". */
const char *cpu_features(const struct request *request);
const char *target_triple(const struct request *request);
/* LLVM's library that writes gcov's counts. Ends the tool if it is not installed. */
const char *coverage_runtime(const struct request *request);

/* device_link.c: an object to link beside these inputs, or null if they need none. */
const char *link_device_code(const struct request *request, const struct words *inputs);

#endif
