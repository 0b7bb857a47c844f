/* image.c: -ptx, -cubin and -fatbin with the clang front end. All give the image of emu/abi/prebuilt.h. */
#include "emu/abi/abi.h"
#include "emu/abi/prebuilt.h"
#include "emu/support/cache.h"
#include "tools/cc/compile.h"

static const char *build_library(const struct job *job)
{
    struct request request = *job->request;
    request.goal = GOAL_OBJECT;
    struct job kernels = *job;
    kernels.request = &request;
    kernels.output = scratch_path("kernels.o");
    kernels.device_only = kernels.is_image = true;
    compile_with_llvm(&kernels);

    /* Two images may have variables of one name. */
    struct request link = {.goal = GOAL_LINK,
                           .backend = BACKEND_EMU,
                           .host_compiler = request.host_compiler,
                           .linker_options = words_of("-Bsymbolic"),
                           .shared = true,
                           .cudart = "shared"};
    struct words inputs = words_of(kernels.output);
    const char *library = scratch_path("kernels.so");
    link_inputs(&link, &inputs, library);
    return library;
}

static void append_digits(struct text *text, const void *bytes, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    for (const unsigned char *byte = bytes; size--; byte++)
        append_bytes(text, (char[]){digits[*byte >> 4], digits[*byte & 15]}, 2);
}

void write_prebuilt_image(const struct job *job)
{
    const struct request *request = job->request;
    if (request->coverage || request->target)
        fail("%s cannot go with %s", request->goal_option, request->coverage ? "--coverage" : "--target");
    const char *path = build_library(job);
    if (request->dry_run)
        return;
    struct text library = read_file(path), image = {0};
    uint64_t digest = cushim_digest_bytes(CUSHIM_ABI_VERSION, library.bytes, library.length);
    append(&image, "// Kernels that cushim has compiled for a CPU. No GPU can run them.\n"
                   ".version 9.0\n.target sm_90\n.address_size 64\n"
                   ".pragma \"cushim options: " CUSHIM_PREBUILT_OPTION);
    append_digits(&image, library.bytes, library.length);
    append_digits(&image, &digest, sizeof digest);
    append(&image, "\";\n");
    /* The reader of a binary image may not know its size, so that ends in a zero. */
    begin_output(job->output);
    write_file(job->output, image.bytes, image.length + (request->goal != GOAL_PTX));
}
