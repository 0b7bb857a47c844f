/* program.h: an NVRTC program, and the two compilers that may compile it. */
#ifndef CUSHIM_LIBS_RTC_PROGRAM_H
#define CUSHIM_LIBS_RTC_PROGRAM_H

#include "emu/support/list.h"

#include <nvrtc.h>

typedef LIST(const char *) rtc_words;

enum { RTC_ARCHITECTURE_COUNT = 12 };

enum rtc_product { RTC_LOG, RTC_PTX, RTC_CUBIN, RTC_LTOIR, RTC_OPTIXIR, RTC_PRODUCT_COUNT };

struct _nvrtcProgram {
    /* All that it points to is freed with it. Running out of memory is only noted, and looked at last. */
    LIST(void *) memory;
    bool lacks_memory;

    const char *source, *name;
    rtc_words headers, header_names, expressions;
    int (*cancels)(void *payload, void *unused);
    void *payload;

    bool was_compiled;
    nvrtcResult result, pch_status;
    size_t pch_size;
    rtc_words lowered_names;
    struct {
        const char *bytes;
        size_t size; /* a text's counts its zero */
    } products[RTC_PRODUCT_COUNT];
};

/* program.c. If memory is short, a text is empty. */

const char *cushim_rtc_keep(nvrtcProgram program, char *allocated);
const char *cushim_rtc_format(nvrtcProgram program, const char *format, ...) __attribute__((format(printf, 2, 3)));
#define RTC_APPEND(program, list, ...) ((program)->lacks_memory |= !TRY_APPEND(list, __VA_ARGS__))
void cushim_rtc_set_text(nvrtcProgram program, enum rtc_product product, const char *text);
/* Writes the log, and returns the result. */
nvrtcResult cushim_rtc_fail(nvrtcProgram program, nvrtcResult result, const char *what, const char *detail);

/* options.c */

enum rtc_role {
    ROLE_UNKNOWN,
    ROLE_ARCHITECTURE,
    ROLE_DEFINE,
    ROLE_UNDEFINE,
    ROLE_FOLDER,
    ROLE_PREINCLUDE,
    ROLE_NO_SOURCE_FOLDER,
    ROLE_DEFAULT_DEVICE,
    ROLE_PTXAS_WORDS,
    ROLE_PTXAS,
    ROLE_SHARED,
    ROLE_LACKED,
    ROLE_HINT,
};

struct rtc_option {
    enum rtc_role role;
    const char *word;  /* --name or --name=value; of an unknown option, what was given */
    const char *value; /* or null */
};

struct rtc_options {
    LIST(struct rtc_option);
    const char *architecture; /* compute_NN, for sm_NN too; or null */
    bool wants_cubin;
    const char *for_ptxas;
};

struct rtc_options cushim_rtc_read_options(nvrtcProgram program, const char *const *words, size_t count);

/* nvidia.c */

/* A function of NVIDIA's NVRTC. Null if that is not the one to use, or cannot be loaded. */
void *cushim_rtc_nvidias(const char *function);
#define THEIRS(function) ((__typeof__(function) *)cushim_rtc_nvidias(#function))
bool cushim_rtc_uses_nvidia(void);
nvrtcResult cushim_rtc_compile_with_nvidia(nvrtcProgram program, const struct rtc_options *options);

/* clang.c */

nvrtcResult cushim_rtc_compile_with_clang(nvrtcProgram program, const struct rtc_options *options);

/* sources.c */

/* Writes the program's texts into an empty folder. `searched` is where its other headers may be. Returns the path of
 * the file to compile; or null, and then errno says why. */
const char *cushim_rtc_write_sources(nvrtcProgram program, const struct rtc_options *options, const char *folder,
                                     const rtc_words *searched);

#endif
