/* unit.h: an LLVM module on its way through the passes: a whole file's, or that of one kernel which has left it. */
#ifndef CUSHIM_LOWER_UNIT_H
#define CUSHIM_LOWER_UNIT_H

#include "emu/abi/abi.h"
#include "emu/lower/ir/ir.h"

#include <llvm-c/TargetMachine.h>

/* Keeps device symbols apart from the host's copies of the same functions and variables. */
#define DEVICE_PREFIX "cushim.device."

/* The GPU's address spaces, as LLVM numbers them. */
enum { GENERIC_SPACE = 0, SHARED_SPACE = 3, CONSTANT_SPACE = 4 };

struct options {
    const char *device_path, *host_path, *library_path, *output_path;
    const char *dump_folder;
    const char *passes;        /* for --run, or null */
    name_list for_kernels;     /* the spellings of those options that may change a kernel's unit */
    const char *coverage_stem; /* the path of gcov's files, less the extension; or null */
    const char *triple, *cpu, *features;
    unsigned host_level;   /* of optimisation */
    unsigned architecture; /* as in struct cushim_kernel */
    unsigned patience;     /* seconds between notes of progress */
    bool simd, check, relocatable, fuse, flush, debug, verbose, twin;
    bool late;                 /* the input is one kernel's slice, and the output a struct cushim_unit */
    bool link;                 /* the input is an object with kept code; see device_link.c */
    bool prebuilt;             /* the output is for an image; see emu/abi/prebuilt.h */
    bool is_ptx;               /* the input is */
    bool verify;               /* the IR, after each pass */
    bool ptxas_fuses;          /* what NVVM has left unfused */
    bool has_no_image;         /* an H100 could run none of the architectures that were asked for */
    struct cushim_xyz block;   /* the size of all launches, if the host code is not there to tell; or zeros */
    bool approximate_division; /* of floats is div.approx, in clang's code */
    bool exact;                /* --exact-math, which only PTX can have */
};

struct target {
    LLVMTargetMachineRef machine;
    const char *triple;
    const char *required_features, *simd_features; /* as in struct cushim_module */
    const char *thread_features;                   /* LLVM's list for code that runs as one thread */
    bool has_masked_memory;                        /* masked vector loads and stores are instructions */
    bool has_gathers, has_scatters;                /* and so are these, no slower than a loop */
    bool is_zen;                                   /* one of AMD's CPUs of that name */
};

/* Each size once, and at least one; 0 stands for what is not a constant. Only a hint: other files may launch it too. */
typedef LIST(struct cushim_xyz) launch_sizes;

/* What lowering finds out, as in struct cushim_kernel. */
struct kernel_needs {
    uint32_t static_shared_bytes, dynamic_shared_offset, local_bytes, flags;
};

struct kernel {
    const char *name;
    const char *site;
    const char *descriptor_name; /* of what stands for its struct cushim_kernel until the table is built */
    LLVMValueRef run_thread;
    LLVMValueRef find_block_entry; /* null without simd code */
    const char *obstacle;          /* why it runs on fibers although simd was asked for, or null */
    LIST(struct cushim_parameter) parameters;
    launch_sizes launches;
    uint32_t is_exported;      /* whether other files can launch it by its name */
    struct map shared_offsets; /* its own __shared__ variables, each to a constant offset in the window */
    size_t position;           /* in its file */
    uint32_t parameter_bytes, max_threads;
    struct kernel_needs needs;
    bool awaits_link; /* for its simd code, since it calls other files */
};

struct variable {
    const char *name;
    LLVMValueRef storage;
    uint64_t size;
    uint32_t alignment;
    enum cushim_variable_kind kind;
};

/* As in struct cushim_link. */
struct link {
    const char *name;
    bool is_runtimes;
    LLVMValueRef slot; /* stands for the place of its address until the table is built */
};

/* A kernel or variable that host code refers to, by its stub or its shadow. */
struct host_symbol {
    const char *device_name, *host_name;
};

/* A second name for what is local to a file. */
struct alias {
    const char *name;
    LLVMValueRef local;
};

struct unit {
    struct options options;
    struct target target;
    const char *dump_stem; /* how the paths of its dumps start, or null */
    struct ir device;
    LIST(struct kernel *) kernels;
    LIST(struct variable) variables;
    LIST(struct version *) versions; /* of the simd code, while it is being built */
    struct callees *callees;         /* and of the functions that it calls */
    value_list simd_functions;       /* once it is: these do not run as one thread */

    /* A file's */
    const char *source;
    struct ptx_module *ptx; /* null if the input is bitcode */
    struct ir host;         /* its module is null for device code alone */
    LIST(struct host_symbol) host_symbols;
    struct map exported_shared;                          /* the __shared__ variables that other files may name */
    LLVMMemoryBufferRef device_bitcode, unsplit_bitcode; /* as clang made it, and as it was when the parts left */
    LIST(struct part *) parts;

    /* A file's that keeps its code for the link */
    const char *digest; /* tells its symbols from any other file's */
    LLVMMemoryBufferRef kept_code;
    LIST(struct alias) aliases;

    /* The link's */
    bool lacks_code; /* of a function whose address may be taken */

    /* A part's */
    name_list imports; /* see part.h */

    /* A late unit's */
    LIST(struct link) links;
};

#endif
