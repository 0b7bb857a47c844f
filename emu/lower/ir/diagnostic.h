/* diagnostic.h: messages that point at the user's own file and line. */
#ifndef CUSHIM_LOWER_DIAGNOSTIC_H
#define CUSHIM_LOWER_DIAGNOSTIC_H

#include "emu/lower/ir/ir.h"
#include "emu/support/demangle.h"

#include <stdio.h>

enum numbering { TRUE_LINES, STAND_IN_LINES /* see stand_in_lines.h */ };

/* An LLVM context whose messages, and LLVM's own, go to `log`. */
LLVMContextRef open_context(FILE *log, enum numbering numbering);

/* "file:line" of an instruction or function; the source file alone for anything else. */
const char *site_of(LLVMValueRef where);

/* One level of a call stack, in the user's code. */
struct frame {
    const char *file, *path, *function; /* the path is the file's from the root */
    unsigned line;                      /* perhaps a stand-in, so only for line_constant and the line table */
    LLVMMetadataRef caller;             /* the location where it was inlined, or null */
    bool is_users;                      /* false if the code has no line but in the toolkit */
};

struct frame frame_of(LLVMValueRef where);
struct frame frame_at(LLVMContextRef context, LLVMMetadataRef location);
/* A frame's line as an i32, for the initialiser of a global. */
LLVMValueRef line_constant(const struct ir *ir, unsigned line);

/* A variable's name as the user wrote it, without the function or namespace that holds it. */
const char *unqualified_name(const char *name);

#define report_error(where, ...) report_error_at(LLVMGetTypeContext(LLVMTypeOf(where)), site_of(where), __VA_ARGS__)
void report_error_at(LLVMContextRef context, const char *site, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void report_note(LLVMContextRef context, const char *site, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool has_errors(LLVMContextRef context);

/* For faults that have no place in the source. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
