/* clang.h: clang's two passes over a CUDA source, for the simd and fiber engines. */
#ifndef TOOLS_CC_CLANG_H
#define TOOLS_CC_CLANG_H

#include "tools/cc/compile.h"

struct bitcode {
    const char *device;
    const char *host; /* null if the job wants device code only */
};

/* Ends the tool with clang's messages if the source is wrong. */
struct bitcode compile_to_bitcode(const struct job *job);
/* For -E and -M, which cover both passes. As with nvcc, it is the device's text that a compiler would see. */
void preprocess_with_clang(const struct job *job);
/* The instruction sets of the CPU that --cpu names, as "+a,+b". */
const char *cpu_features(const struct request *request);
const char *target_triple(const struct request *request);
/* LLVM's library that writes gcov's counts. Ends the tool if it is not installed. */
const char *coverage_runtime(const struct request *request);

#endif
