/* host_options.c: choose which of the options that a build meant for g++ go to each of clang's passes. */
#include "emu/support/cache.h"
#include "tools/cc/clang.h"

#include <string.h>

/* The host's options reach device code only if they bear on how the source is read. */
static bool concerns_both_sides(const char *option)
{
    return starts_with_any(option, "-D -U -I -i -m -std -pthread -dD -dM -C -ftemplate -fconstexpr -fexceptions "
                                   "-fno-exceptions -frtti -fno-rtti -fsigned-char -funsigned-char -fshort- "
                                   "-fpack-struct -fms- -fpermissive --sysroot --gcc-");
}

/* sccache asks -E to leave out line markers. The host's text keeps them, since line numbers end up in the object. */
static bool is_for_side(const char *option, enum side side)
{
    if (equal(option, "-P"))
        return side == DEVICE;
    return (side == HOST || concerns_both_sides(option)) && !equal(option, "-v") && !equal(option, "--coverage");
}

static bool succeeds(struct words command, const char *option)
{
    add(&command, option, "-E", "/dev/null", "-o", scratch_path("nothing"));
    return wait_for_process(start_process(&command, NULL, "/dev/null")) == 0;
}

/* Whether g++ takes an option that clang's pass does not. No list of those would stay whole, so both are asked, and
 * the answer is cached. */
static bool is_gcc_only(const struct request *request, const char *option, enum side side)
{
    /* Those that clang has are too common to ask about. Those that change data had better stop the build. */
    if (!starts_with_any(option, "-f -m -g -specs") || request->dry_run ||
        starts_with_any(option, "-fPIC -fpic -fopenmp -fvisibility -m64 -march=native") ||
        starts_with_any(option, "-fexec-charset -fwide-exec-charset -finput-charset -fsso-struct -mlong-double"))
        return false;
    struct words clang = bare_clang_command(request, side);
    const char *path = cushim_cache_path(
        cushim_digest(cushim_digest(cushim_digest(0, command_line(&clang)), host_compiler(request)), option),
        ".option");
    const char *answer = path ? cushim_read_cached(path, &(size_t){0}) : NULL;
    if (!answer || !(equal(answer, "keep") || equal(answer, "drop"))) {
        bool drops = !succeeds(clang, option) && succeeds(words_of(host_compiler(request), "-x", "c++"), option);
        answer = drops ? "drop" : "keep";
        if (path)
            cushim_write_cached(path, answer, strlen(answer));
    }
    return equal(answer, "drop");
}

void add_host_options(struct words *command, const struct request *request, enum side side)
{
    bool taken = false;
    FOR_EACH (option, request->host_options) {
        /* A word with no dash is the value of the option before it. */
        if (option[0] == '-')
            taken = is_for_side(option, side) && !is_gcc_only(request, option, side);
        if (taken)
            add(command, option);
    }
}
