/* target.c: LLVM as a whole: reading modules, the CPU that we compile for, running its passes and writing objects. */
#include "emu/lower/ir/target.h"

#include "emu/lower/ir/diagnostic.h"

#include <errno.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/Error.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The extensions that LLVM uses for ordinary arithmetic. Others, such as those for cryptography, never appear in what
 * we emit, and asking for them would only tie a program to its build machine. */
static const char *const arithmetic_features[] = {
    "sse3",         "ssse3",
    "sse4.1",       "sse4.2",
    "popcnt",       "lzcnt",
    "bmi",          "bmi2",
    "movbe",        "avx",
    "avx2",         "fma",
    "f16c",         "avx512f",
    "avx512vl",     "avx512bw",
    "avx512dq",     "avx512cd",
    "avx512vbmi",   "avx512vbmi2",
    "avx512vnni",   "avx512vpopcntdq",
    "avx512bitalg", "avx512ifma",
    "avx512bf16",   "avx512fp16",
    "avxvnni",      "gfni",
    "lse",          "dotprod",
    "sve",          "sve2",
};

LLVMMemoryBufferRef read_file(const char *path)
{
    LLVMMemoryBufferRef buffer = NULL;
    char *message = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message))
        fail("cannot read %s: %s", path, message);
    return buffer;
}

void write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        fail("cannot write %s: %s", path, strerror(errno));
}

LLVMMemoryBufferRef view_of(LLVMMemoryBufferRef buffer)
{
    return LLVMCreateMemoryBufferWithMemoryRange(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer), "", false);
}

LLVMModuleRef parse_module(LLVMContextRef context, LLVMMemoryBufferRef bytes)
{
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (LLVMParseIRInContext(context, view_of(bytes), &module, &message))
        fail("the input is not LLVM IR: %s", message);
    return module;
}

void write_text(LLVMModuleRef module, const char *path)
{
    char *message = NULL;
    if (LLVMPrintModuleToFile(module, path, &message))
        fail("cannot write %s: %s", path, message);
}

static bool has_feature(const char *features, const char *name)
{
    return strstr(format_string(",%s,", features), format_string(",+%s,", name));
}

/* Only simd code gains from these, and Valgrind lacks them. */
static bool is_for_simd_alone(const char *feature)
{
    return starts_with(feature, "avx512") || strcmp(feature, "avxvnni") == 0 || strcmp(feature, "gfni") == 0;
}

/* Lists the features that all device code needs, or those that simd code needs besides, each after `prefix`. */
static const char *list_features(const char *features, bool of_simd, const char *prefix)
{
    const char *list = "";
    for (size_t i = 0; i < COUNT_OF(arithmetic_features); i++)
        if (has_feature(features, arithmetic_features[i]) && is_for_simd_alone(arithmetic_features[i]) == of_simd)
            list = format_string("%s%s%s%s", list, *list ? "," : "", prefix, arithmetic_features[i]);
    return list;
}

static bool is_native(const char *triple)
{
    return strncmp(triple, LLVMGetDefaultTargetTriple(), strcspn(triple, "-") + 1) == 0;
}

void start_llvm(const struct options *options)
{
    /* The others take a tenth of a small kernel's time. */
    if (options->late) {
        LLVMInitializeNativeTarget();
        LLVMInitializeNativeAsmPrinter();
        LLVMInitializeNativeAsmParser();
    } else {
        LLVMInitializeAllTargetInfos();
        LLVMInitializeAllTargets();
        LLVMInitializeAllTargetMCs();
        LLVMInitializeAllAsmPrinters();
        LLVMInitializeAllAsmParsers();
    }

    /* LLVM-C has no other way to ask for these. Blocks run on many pthreads at once, so gcov's counters are atomic. The
     * newer way to track variables takes long over a large kernel, even when it has none to track. */
    SCOPED name_list arguments = {0};
    APPEND(&arguments, "cushim-lower");
    APPEND(&arguments, "-gcov-atomic-counter");
    if (!options->debug)
        APPEND(&arguments, "-experimental-debug-variable-locations=false");
    /* A CPU reorders instructions by itself. And the register allocator's search for where to split a value takes time
     * with the square of a kernel's length, so it stops after some hundreds of blocks, not thousands. */
    APPEND(&arguments, "-disable-post-ra");
    APPEND(&arguments, "-grow-region-complexity-budget=1000");
    /* PTX comes in long blocks. To spare registers, LLVM would finish each quarter of a warp before it starts the next,
     * and leave the CPU one chain of latencies: bench/blackscholes then takes 1.4 times as long. */
    if (options->is_ptx)
        APPEND(&arguments, "-enable-misched=false");
    LLVMParseCommandLineOptions((int)arguments.count, arguments.items, NULL);
}

struct target open_target(const struct options *options)
{
    const char *triple = options->triple ? LLVMNormalizeTargetTriple(options->triple) : LLVMGetDefaultTargetTriple();
    LLVMTargetRef architecture = NULL;
    char *message = NULL;
    if (LLVMGetTargetFromTriple(triple, &architecture, &message))
        fail("cannot compile for %s: %s", triple, message);

    const char *cpu = options->cpu ? options->cpu : "generic";
    const char *features = options->features ? options->features : "";
    if (!options->cpu && is_native(triple)) {
        cpu = LLVMGetHostCPUName();
        features = LLVMGetHostCPUFeatures();
    }
    /* LLVM would spell a gather out on some CPUs, which takes far longer to compile and runs no faster. */
    bool has_gathers = has_feature(features, "avx2");
    if (has_gathers)
        features = format_string("%s,+fast-gather", features);
    LLVMCodeGenOptLevel level = options->debug ? LLVMCodeGenLevelNone : LLVMCodeGenLevelDefault;
    return (struct target){
        .machine =
            LLVMCreateTargetMachine(architecture, triple, cpu, features, level, LLVMRelocPIC, LLVMCodeModelDefault),
        .triple = triple,
        .required_features = list_features(features, false, ""),
        .simd_features = list_features(features, true, ""),
        .thread_features = format_string("%s,%s", features, list_features(features, true, "-")),
        .has_masked_memory = has_feature(features, "avx"),
        .has_gathers = has_gathers,
        .has_scatters = has_feature(features, "avx512f"),
        .is_zen = starts_with(cpu, "znver"),
    };
}

void forget_cpu(LLVMModuleRef module)
{
    static const char *const foreign[] = {"target-cpu", "target-features", "tune-cpu", "min-legal-vector-width"};
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
        for (size_t i = 0; i < COUNT_OF(foreign); i++)
            remove_attribute(function, LLVMAttributeFunctionIndex, foreign[i]);
}

void retarget(const struct target *target, LLVMModuleRef module)
{
    LLVMSetTarget(module, target->triple);
    LLVMSetModuleDataLayout(module, LLVMCreateTargetDataLayout(target->machine));
    forget_cpu(module);
}

void run_passes(const struct target *target, LLVMModuleRef module, const char *pipeline)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetSLPVectorization(options, true);
    LLVMErrorRef error = LLVMRunPasses(module, pipeline, target ? target->machine : NULL, options);
    if (error)
        fail("LLVM refuses our passes: %s", LLVMGetErrorMessage(error));
    LLVMDisposePassBuilderOptions(options);
}

/* Before release 20, LLVM-C runs passes only on whole modules. They skip the functions that are marked optnone. */
void run_passes_on(const struct target *target, value_list functions, const char *pipeline)
{
    if (!functions.count)
        return;
    LLVMModuleRef module = LLVMGetGlobalParent(functions.items[0]);
    SCOPED value_list all = defined_functions(module);
    FOR_EACH (function, all)
        add_attribute(function, LLVMAttributeFunctionIndex, "optnone", 0);
    FOR_EACH (function, functions)
        remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
    run_passes(target, module, format_string("function(%s)", pipeline));
    FOR_EACH (function, all)
        remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
}

void verify_module(LLVMModuleRef module, const char *last_pass)
{
    if (!LLVMVerifyModule(module, LLVMPrintMessageAction, NULL))
        return;
    fprintf(stderr, "cushim-lower: note: the IR is not valid after %s\n", last_pass);
    abort();
}

LLVMMemoryBufferRef generate_code(const struct target *target, LLVMModuleRef module)
{
    LLVMMemoryBufferRef object = NULL;
    char *message = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(target->machine, module, LLVMObjectFile, &message, &object))
        fail("cannot generate code: %s", message);
    return object;
}
