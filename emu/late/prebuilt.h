/* prebuilt.h: modules whose PTX only wraps a library of finished kernels, as emu/abi/prebuilt.h describes. */
#ifndef CUSHIM_LATE_PREBUILT_H
#define CUSHIM_LATE_PREBUILT_H

#include "emu/late/module.h"

bool cushim_prebuilt_is_wrapped_in(const struct ptx_module *linked);
/* As cushim_late_load. */
const struct cushim_module *cushim_prebuilt_load(struct ptx_module *linked, const char *source,
                                                 struct ptx_error *error);

/* Whether a module came from that, and so is for the function below. */
bool cushim_is_prebuilt(const struct cushim_module *module);
void cushim_prebuilt_unload(const struct cushim_module *module);

#endif
