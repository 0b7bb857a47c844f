/* architecture.c: what -arch, -code and -gencode come to, for the emulator and for nvcc. */
#include "tools/cc/request.h"

#include <limits.h>
#include <stdio.h>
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

static char suffix_of(const char *name)
{
    return ends_with(name, "a") ? 'a' : ends_with(name, "f") ? 'f' : '\0';
}

/* One piece of a fat binary, by the names of the architecture that its source is compiled for and of its code. */
struct image {
    const char *source, *code;
};

struct images {
    LIST(struct image);
};

/* What CUDA has dropped stands for its oldest architecture, with PTX for later GPUs. */
static void add_image(struct images *images, const char *source, const char *code)
{
    if (!capability_in(source))
        return;
    if (capability_in(source) < OLDEST_CAPABILITY)
        source = code = format("compute_%d", OLDEST_CAPABILITY);
    APPEND(images, (struct image){source, code});
}

static void add_codes(struct images *images, const char *source, const struct words *codes)
{
    FOR_EACH (code, *codes)
        add_image(images, source, code);
    if (codes->count)
        return;
    add_image(images, source, source);
    add_image(images, source, replace_all(source, "sm_", "compute_"));
}

/* arch=compute_80,code=[sm_80,compute_80], in either order, and with quotes or brackets. */
static void add_generated_codes(struct images *images, const char *specification)
{
    struct words words = split(replace_all(specification, "\"", ""), "=,[] "), codes = {0};
    const char *source = "", *key = "";
    FOR_EACH (word, words)
        if (equal(word, "arch") || equal(word, "code"))
            key = word;
        else if (equal(key, "arch"))
            source = word;
        else
            add(&codes, word);
    if (!capability_in(source))
        fail("-gencode takes arch=compute_NN,code=sm_NN, not '%s'", specification);
    add_codes(images, source, &codes);
}

static struct words expand_architecture(const char *name)
{
    if (equal(name, "all"))
        name = "sm_75 sm_80 sm_86 sm_87 sm_88 sm_89 sm_90 sm_100 sm_103 sm_110 sm_120 sm_121";
    if (equal(name, "all-major"))
        name = "sm_75 sm_80 sm_90 sm_100 sm_110 sm_120";
    return split(equal(name, "native") ? format("sm_%d", EMULATED_CAPABILITY) : name, " ");
}

void list_architectures(const char *prefix)
{
    struct words names = expand_architecture("all");
    FOR_EACH (name, names)
        printf("%s_%u\n", prefix, capability_in(name));
}

/* An H100 takes its own machine code, or else the newest PTX that is not newer than itself; and of either, the specific
 * before the general. 0 for what it cannot run. Beside a real GPU's code, the emulator's copy is not so particular. */
static unsigned preference(const struct request *request, struct image image)
{
    unsigned capability = capability_in(image.code), rank = 2 * capability + (suffix_of(image.code) == 'a');
    bool is_machine_code = starts_with(image.code, "sm_");
    if (is_machine_code && capability == EMULATED_CAPABILITY)
        return 2 * rank;
    return capability <= EMULATED_CAPABILITY && !(is_machine_code && request->backend == BACKEND_EMU) ? rank : 0;
}

/* Of equals, the first. */
static struct image best_image(const struct request *request, const struct images *images)
{
    struct image best = images->items[0];
    for (size_t i = 1; i < images->count; i++)
        if (preference(request, images->items[i]) > preference(request, best))
            best = images->items[i];
    return best;
}

static struct images requested_images(const struct request *request)
{
    struct images images = {0};
    struct words names = expand_architecture(request->architecture ? request->architecture : "");
    FOR_EACH (name, names)
        add_codes(&images, name, &request->gpu_codes);
    FOR_EACH (specification, request->generated_codes)
        add_generated_codes(&images, specification);
    if (!images.count || (request->backend != BACKEND_EMU && !preference(request, best_image(request, &images))))
        add_codes(&images, format("sm_%d", EMULATED_CAPABILITY), &(struct words){0});
    return images;
}

/* Ascending, and each once. */
static const char *list_of(const struct images *images)
{
    struct text list = {0};
    for (unsigned last = 0;;) {
        unsigned next = UINT_MAX;
        for (size_t i = 0; i < images->count; i++) {
            unsigned capability = capability_in(images->items[i].source);
            if (capability > last && capability < next)
                next = capability;
        }
        if (next == UINT_MAX)
            return string_of(&list);
        append(&list, format("%s%u", last ? "," : "", 10 * next));
        last = next;
    }
}

struct architecture emulated_architecture(const struct request *request)
{
    struct images images = requested_images(request);
    struct image image = best_image(request, &images);
    const char *source = format("compute%s", strchr(image.source, '_'));
    bool is_runnable = preference(request, image) > 0;
    return (struct architecture){.number = 10 * capability_in(image.source),
                                 .suffix = suffix_of(image.source),
                                 .list = list_of(&images),
                                 .is_runnable = is_runnable,
                                 .source = source,
                                 .code =
                                     is_runnable || capability_in(source) > EMULATED_CAPABILITY ? source : image.code};
}

void add_architecture_macros(struct words *command, const struct request *request)
{
    struct architecture architecture = emulated_architecture(request);
    add(command, format("-D__CUDA_ARCH__=%u", architecture.number), "-DCUDA_DOUBLE_MATH_FUNCTIONS");
    if (architecture.suffix)
        add(command, format("-D__CUDA_ARCH_FAMILY_SPECIFIC__=%u", architecture.number));
    if (architecture.suffix == 'a')
        add(command, format("-D__CUDA_ARCH_SPECIFIC__=%u", architecture.number),
            format("-D__CUDA_ARCH_FEAT_SM%u_ALL", architecture.number / 10));
}

static unsigned oldest_known_to(const char *nvcc)
{
    static unsigned oldest;
    if (!oldest) {
        struct words command = words_of(nvcc, "--list-gpu-arch");
        struct words names = split(output_of(&command), " \n");
        FOR_EACH (name, names)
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
    FOR_EACH (code, request->generated_codes)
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
