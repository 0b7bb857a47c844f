/* twin.c: cushim twin OUTPUT [BITCODE...] builds the twin that a program under cushim verify asks for. */
#include "runtime/trace/verify/twin.h"
#include "tools/cushim/commands.h"

#include <config.h>
#include <stdlib.h>

static const char *lower(const char *bitcode, bool relocatable)
{
    const char *object = scratch_path("twin.o");
    /* A twin is built for all of a file's kernels and for any size of block, which takes several times as long on simd.
     */
    const char *simd = getenv("CUSHIM_TWIN_SIMD");
    struct words command = words_of(
        toolkit_path("libexec/cushim-lower"), "--twin", simd && equal(simd, "1") ? "--engine=simd" : "--engine=fiber",
        format("--device=%s", bitcode), format("--library=%s", toolkit_path("libexec/device.bc")), "-o", object);
    if (relocatable)
        add(&command, "--rdc");
    run_or_exit(&command);
    return object;
}

int twin_command(const struct arguments *arguments)
{
    if (arguments->own.count < 1)
        fail_with_usage();
    const char **words = arguments->own.items;
    /* The twin must use its own emulator, even if the program exports the same names. */
    struct words link =
        words_of(CUSHIM_HOST_CXX, "-shared", "-Wl,-Bsymbolic,-z,defs", "-u", TWIN_ENTRY, "-o", words[0]);
    for (const char **bitcode = words + 1; *bitcode; bitcode++)
        add(&link, lower(*bitcode, words[2] != NULL));
    add(&link, library_path("libcushim.a"), "-lpthread", "-ldl");
    run_or_exit(&link);
    return EXIT_SUCCESS;
}
