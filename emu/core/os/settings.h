/* settings.h: the CUSHIM_* environment variables that steer the emulator. */
#ifndef CUSHIM_CORE_SETTINGS_H
#define CUSHIM_CORE_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CUSHIM_MAX_DEVICES = 16, CUSHIM_MAX_THREADS = 1024 };

struct cushim_settings {
    uint64_t threads;             /* pthreads that run blocks at one time */
    uint64_t devices;             /* emulated devices */
    uint64_t memory_bytes;        /* of each device */
    uint64_t timeout_nanoseconds; /* the longest that a kernel may run, or 0 */
    uint64_t warning_nanoseconds; /* after which a kernel is said to be still running, or 0 */
    uint64_t seed;                /* shuffles the schedule, unless 0 */
    uint64_t fibers;              /* 1 if simd code is to be left unused */
    uint64_t warns_of_fibers;     /* 1 if each launch that has no simd code is to say so */
    uint64_t shows_lowering;      /* 1 if each kernel is to be named as it is lowered or taken from the cache */
    uint64_t hmm;                 /* 1 if kernels may use the host's pageable memory */
};

/* Reads the environment on first use. A bad value ends the program with a message and status 2. */
const struct cushim_settings *cushim_settings(void);

/* The same for a caller that reports the problem itself. On failure `message` names the variable. */
bool cushim_settings_read(struct cushim_settings *settings, char *message, size_t message_bytes);

#endif
