/* report.h: the core's messages. Each is one line on stderr, written at once. */
#ifndef CUSHIM_CORE_REPORT_H
#define CUSHIM_CORE_REPORT_H

#include "emu/abi/abi.h"

#include <stddef.h>

/* `place` is null when no line of the user's is to blame. */
void cushim_report(const char *severity, const struct cushim_place *place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define cushim_report_error(...) cushim_report("error", __VA_ARGS__)
#define cushim_report_warning_at(...) cushim_report("warning", __VA_ARGS__)
#define cushim_report_warning(...) cushim_report_warning_at(NULL, __VA_ARGS__)

/* An instruction and the calls that led there: it may lie inside the core or the C library. */
struct cushim_trail {
    const void *instructions[16];
    size_t count;
};

/* Of the calling thread, from an instruction in one of its frames; or, if that is null, from here. */
void cushim_trail_follow(struct cushim_trail *trail, const void *instruction);

/* Loads the libraries that reports need. A worker must not: a host thread that waits for it within dlopen or dlclose
 * holds the loader's lock. */
void cushim_report_prepare(void);

/* Spells a mangled name as its source does, if the host has a C++ library to ask. Returns `text`. */
const char *cushim_report_name(const char *mangled_name, char *text, size_t text_bytes);

/* Spells an instruction's address as addr2line takes it: "FILE+0xOFFSET". Returns `text`. */
const char *cushim_report_code_address(const void *address, char *text, size_t text_bytes);
/* The place of the first instruction that is the user's; its line is 0 if none is. Slow. */
struct cushim_place cushim_report_code_place(const void *const *instructions, size_t count);

#endif
