/* jit.h: the options with which a program loads or links PTX, and the logs that it gets back. */
#ifndef CUSHIM_API_JIT_H
#define CUSHIM_API_JIT_H

#include "emu/api/context.h"
#include "emu/ptx/module.h"

#include <cuda.h>

struct cushim_api_log {
    char *text;
    size_t room;
    void **length; /* the place in the program's values that is to tell it; or null */
};

/* All zeros stands for no options. It points into the program's values. */
struct cushim_api_jit {
    struct cushim_api_log info, errors;
    void **wall_time;
    uint64_t started;
    bool has_target, is_unoptimized, is_verbose;
    unsigned target, most_registers, fallback;
};

/* Adds options to those that it has, and empties their logs. */
cudaError_t cushim_api_jit_read(struct cushim_api_jit *jit, unsigned count, const CUjit_option *options, void **values);

/* cushim_ptx_add with those of them that change the code. */
bool cushim_api_jit_add(const struct cushim_api_jit *jit, struct ptx_module *module, const void *image, size_t size,
                        const char *name, struct ptx_error *error);

/* Lists what has been linked in the information log, if that is to be verbose. */
void cushim_api_jit_describe(const struct cushim_api_jit *jit, const struct ptx_module *linked);

/* Ends a step: logs its error, if it had one, and returns the code of that. */
cudaError_t cushim_api_jit_report(const struct cushim_api_jit *jit, const struct ptx_error *error);

/* The bytes of a file, and a zero after them; to be freed. */
cudaError_t cushim_api_read_image_file(const char *path, char **image, size_t *size);

#endif
