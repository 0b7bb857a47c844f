/* tool.h: what a tool of the toolkit makes of a kernel's slice, from the cache if it has been made before. */
#ifndef CUSHIM_LATE_TOOL_H
#define CUSHIM_LATE_TOOL_H

#include "emu/core/os/child.h"
#include "emu/late/state.h"
#include "emu/ptx/slice.h"

/* The folder that holds the tools; or null. */
const char *cushim_late_tool_folder(void);

/* The kernel, and whatever it may call. Says why if it fails. */
bool cushim_late_slice(const struct late_kernel *kernel, struct ptx_slice *slice);

struct late_job {
    const char *const *words; /* the tool's path, and arguments with which it reads its standard input */
    const char *other_input;  /* the path of a file that it reads too, or null */
    const struct ptx_slice *slice;
    const char *purpose;   /* such as "lowering kernel f(int)" */
    const char *extension; /* in the cache */
    /* Puts in `output` what is worth keeping, or returns false if the tool has failed. */
    bool (*finish)(struct cushim_child *child);
};

struct late_product {
    char *bytes; /* with a closing zero */
    size_t size;
    char *path; /* of a file that starts with these bytes, unless it has gone since; or null */
};

/* Fails without a word, but for what `finish` says and if the tool cannot be started. */
bool cushim_late_produce(const struct late_job *job, struct late_product *product);
void cushim_late_free_product(struct late_product *product);

#endif
