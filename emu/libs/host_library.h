/* host_library.h: a library of the host's that is loaded on first use, so that no link line has to name it. */
#ifndef CUSHIM_LIBS_HOST_LIBRARY_H
#define CUSHIM_LIBS_HOST_LIBRARY_H

struct cushim_host_library {
    const char *file;     /* what configure found; empty if it found none */
    const char *variable; /* of the environment, which names another file */
    const char *need;     /* who needs it and how to get it, for the error */
    _Atomic(void *) handle;
};

/* Returns null, after saying why, if the library or the function is missing. */
void *cushim_host_library_find(struct cushim_host_library *library, const char *function);
/* For one of NVIDIA's that we stand in front of. It says why only if the library is missing, or lacks `known`. */
void *cushim_host_library_find_behind(struct cushim_host_library *library, const char *known, const char *function);

#endif
