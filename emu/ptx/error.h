/* error.h: why PTX, or an image that should hold some, was refused. */
#ifndef CUSHIM_PTX_ERROR_H
#define CUSHIM_PTX_ERROR_H

#include <stdbool.h>

enum ptx_status {
    PTX_OK,
    PTX_INVALID,             /* bad text, or text for a later GPU */
    PTX_UNSUPPORTED_VERSION, /* of a later ISA */
    PTX_INVALID_IMAGE,       /* neither PTX nor a whole container */
    PTX_ONLY_MACHINE_CODE,   /* a cubin, or a fatbin with no PTX */
    PTX_NONE_FOR_GPU,        /* a fatbin whose PTX is all for other GPUs */
    PTX_UNDEFINED_SYMBOL,
    PTX_CONFLICTING_SYMBOL, /* defined twice, or declared in two ways */
    PTX_OUT_OF_MEMORY,
};

/* A function that takes one returns false, or null, only after it has filled it in. */
struct ptx_error {
    enum ptx_status status;
    unsigned line;  /* zero if there is none to blame */
    char log[1024]; /* "NAME, line 7: what is wrong", with no newline; for inline asm only what is wrong */
};

/* Fills in the error and returns false. `input` names the text, and may be null. */
bool cushim_ptx_fail(struct ptx_error *error, enum ptx_status status, const char *input, unsigned line,
                     const char *format, ...) __attribute__((format(printf, 5, 6)));
bool cushim_ptx_fail_for_memory(struct ptx_error *error);

#endif
