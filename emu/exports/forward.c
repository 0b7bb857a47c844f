/* forward.c: all of a library that has one of NVIDIA's sonames. The loader resolves each of its symbols to the core's
 * function, so a call costs nothing more, and a process has one device however many of them it loads. */
#include "emu/api/context.h"
#include "emu/core/os/image.h"

/* By this, the runtime tells the file from NVIDIA's. */
__attribute__((used, visibility("hidden"))) const void *const cushim_api_identity = cushim_api_devices;
CUSHIM_IMAGE_MARK(cushim_api_identity);

typedef void function(void);

/* The core has a second name for each function, since here the first one means our own. */
#define EXPORT(library, name)                                                                                          \
    function cushim_entry_##name;                                                                                      \
    static function *resolve_##name(void)                                                                              \
    {                                                                                                                  \
        return cushim_entry_##name;                                                                                    \
    }                                                                                                                  \
    function forward_##name __asm__(#name) __attribute__((ifunc("resolve_" #name)));
#ifdef EXPORTS
#include EXPORTS
#endif
