/* device_link.c: the object with the simd code of the kernels that clang compiled with -rdc, and that call other files.
 *
 * The linker itself says which members of the archives take part, by joining the inputs into one object. */
#include "config.h"

#include "tools/cc/clang.h"
#include "tools/linker/inputs.h"

/* As in emu/lower/emit/kept_code.h. */
#define KEPT_CODE_SECTION "cushim_kept_code"

static struct words objects_and_archives(const struct words *arguments)
{
    struct words files = {0};
    FOR_EACH (argument, *arguments) {
        const char *path = library_file(arguments, argument);
        if (path && (ends_with(path, ".o") || ends_with(path, ".a")) && !is_vendor_library(library_name(argument)))
            add(&files, path);
    }
    return files;
}

const char *link_device_code(const struct request *request, const struct words *inputs)
{
    struct words arguments = {0};
    add_all(&arguments, inputs);
    FOR_EACH (folder, request->library_folders)
        add(&arguments, format("-L%s", folder));
    add_all(&arguments, &request->libraries);
    if (!HAVE_LLVM || !input_that_mentions(&arguments, KEPT_CODE_SECTION))
        return NULL;

    const char *joined = scratch_path("joined.o"), *object = scratch_path("device_link.o");
    struct words files = objects_and_archives(&arguments);
    struct words join = words_of(host_compiler(request), "-r", "-nostdlib", "-fno-lto", "-o", joined,
                                 "-Wl,--allow-multiple-definition,--start-group");
    add_all(&join, &files);
    add(&join, "-Wl,--end-group");
    run_or_exit(&join);

    struct words lower = words_of(toolkit_path("libexec/cushim-lower"), "--link", format("--device=%s", joined));
    if (request->verbose)
        add(&lower, "--verbose");
    if (request->keep)
        add(&lower, format("--dump=%s", scratch_path("")));
    add(&lower, "-o", object);
    run_or_exit(&lower);
    return object;
}
