/* architecture.c: what -arch, -code and -gencode come to, for the emulator and for nvcc. */
#include "tools/cc/request.h"
#include "tools/support/message.h"
#include "tools/support/process.h"
#include "tools/support/text.h"

#include <stdlib.h>
#include <string.h>

/* Compute capabilities: the oldest that CUDA 13 compiles for, and the emulated H100's. */
enum { OLDEST_CAPABILITY = 75, EMULATED_CAPABILITY = 90 };

/* The number in the first sm_NN or compute_NN, or 0. */
static unsigned capability_in(const char *text)
{
    const char *underscore = text ? strchr(text, '_') : NULL;
    return underscore ? (unsigned)strtoul(underscore + 1, NULL, 10) : 0;
}

/* An H100 runs the newest code that is not newer than itself. */
unsigned emulated_architecture(const struct request *request)
{
    struct words named = {0};
    add(&named, request->architecture);
    add_all(&named, &request->generated_codes);
    unsigned best = 0;
    FOR_EACH_WORD (name, &named)
        if (capability_in(name) <= EMULATED_CAPABILITY && capability_in(name) > best)
            best = capability_in(name);
    if (!best)
        best = EMULATED_CAPABILITY;
    return 10 * (best < OLDEST_CAPABILITY ? OLDEST_CAPABILITY : best);
}

static unsigned oldest_known_to(const char *nvcc)
{
    static unsigned oldest;
    if (!oldest) {
        struct words command = {0};
        add(&command, nvcc, "--list-gpu-arch");
        struct words names = split(output_of(&command), " \n");
        FOR_EACH_WORD (name, &names)
            if (!oldest || capability_in(name) < oldest)
                oldest = capability_in(name);
    }
    return oldest;
}

static bool is_dropped(const char *name, const char *nvcc)
{
    static struct words noted;
    unsigned capability = capability_in(name);
    if (!capability || capability >= EMULATED_CAPABILITY || capability >= oldest_known_to(nvcc))
        return false;
    if (!has_word(&noted, name))
        note("this nvcc has dropped sm_%u; using sm_%u, with PTX for later GPUs", capability, oldest_known_to(nvcc));
    add(&noted, name);
    return true;
}

struct words nvcc_architectures(const struct request *request, const char *nvcc)
{
    struct words options = {0};
    bool dropped = is_dropped(request->architecture, nvcc);
    if (request->architecture && !dropped) {
        add(&options, "-arch", request->architecture);
        add_each(&options, "-code", &request->gpu_codes);
    }
    FOR_EACH_WORD (code, &request->generated_codes)
        if (is_dropped(code, nvcc))
            dropped = true;
        else
            add(&options, "-gencode", code);
    if (dropped) {
        unsigned oldest = oldest_known_to(nvcc);
        add(&options, "-gencode", format("arch=compute_%u,code=[sm_%u,compute_%u]", oldest, oldest, oldest));
    }
    return options;
}
