/* settings.c: reads and checks the CUSHIM_* environment variables. */
#include "emu/core/os/settings.h"

#include "emu/core/os/host.h"
#include "emu/core/os/report.h"
#include "emu/support/arithmetic.h"
#include "emu/support/environment.h"
#include "emu/support/list.h"

#include <ctype.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define H100_MEMORY_BYTES (80 * GIB)

struct unit {
    const char *suffix;
    uint64_t scale;
};

static const struct unit count_units[] = {{"", 1}, {NULL, 0}};
static const struct unit time_units[] = {{"", SECOND},       {"s", SECOND},        {"ms", MILLISECOND},
                                         {"m", 60 * SECOND}, {"h", 3600 * SECOND}, {NULL, 0}};
static const struct unit size_units[] = {
    {"", 1},    {"K", KIB},  {"KB", KIB},  {"KiB", KIB},    {"M", MIB},       {"MB", MIB},       {"MiB", MIB},
    {"G", GIB}, {"GB", GIB}, {"GiB", GIB}, {"T", KIB *GIB}, {"TB", KIB *GIB}, {"TiB", KIB *GIB}, {NULL, 0}};

static const struct setting {
    const char *name;
    size_t offset;
    const struct unit *units;
    uint64_t least, most;
    const char *expected;
} known_settings[] = {
#define FIELD(name) offsetof(struct cushim_settings, name)
    {"CUSHIM_THREADS", FIELD(threads), count_units, 1, CUSHIM_MAX_THREADS, "a whole number from 1 to 1024"},
    {"CUSHIM_DEVICES", FIELD(devices), count_units, 1, CUSHIM_MAX_DEVICES, "a whole number from 1 to 16"},
    {"CUSHIM_MEMORY", FIELD(memory_bytes), size_units, MIB, 64 * KIB *GIB, "a size from 1M to 64T, such as 512M or 8G"},
    {"CUSHIM_TIMEOUT", FIELD(timeout_nanoseconds), time_units, 0, INT64_MAX, "a time, such as 30, 2.5s, 500ms or 10m"},
    {"CUSHIM_WARN_AFTER", FIELD(warning_nanoseconds), time_units, 0, INT64_MAX, "a time, such as 30, 500ms or 10m"},
    {"CUSHIM_SEED", FIELD(seed), count_units, 0, UINT64_MAX, "a whole number"},
    {"CUSHIM_FIBERS", FIELD(fibers), count_units, 0, 1, "0 or 1"},
    {"CUSHIM_WARN_FIBERS", FIELD(warns_of_fibers), count_units, 0, 1, "0 or 1"},
    {"CUSHIM_SHOW_LOWERING", FIELD(shows_lowering), count_units, 0, 1, "0 or 1"},
    {"CUSHIM_HMM", FIELD(hmm), count_units, 0, 1, "0 or 1"},
#undef FIELD
};

/* Digits, an optional fraction and a unit. Unlike strtod, it does not depend on the program's locale. */
static bool parse_quantity(const char *text, const struct unit *units, uint64_t *value)
{
    if (!isdigit((unsigned char)text[0]))
        return false;
    char *rest;
    errno = 0;
    uint64_t whole = strtoull(text, &rest, 10);
    if (errno)
        return false;
    uint64_t numerator = 0;
    double denominator = 1;
    if (*rest == '.')
        for (rest++; isdigit((unsigned char)*rest) && denominator < 1e15; rest++) {
            numerator = numerator * 10 + (uint64_t)(*rest - '0');
            denominator *= 10;
        }
    while (units->suffix && strcasecmp(rest, units->suffix) != 0)
        units++;
    if (!units->suffix || (numerator && units->scale == 1))
        return false;
    uint64_t fraction = (uint64_t)((double)numerator * (double)units->scale / denominator);
    return !__builtin_mul_overflow(whole, units->scale, value) && !__builtin_add_overflow(*value, fraction, value);
}

bool cushim_settings_read(struct cushim_settings *settings, char *message, size_t message_bytes)
{
    struct cushim_settings read = {.devices = 1, .warning_nanoseconds = 60 * SECOND};
    for (size_t i = 0; i < COUNT_OF(known_settings); i++) {
        const struct setting *setting = &known_settings[i];
        const char *text = getenv(setting->name);
        if (!text || !text[0])
            continue;
        uint64_t value;
        if (!parse_quantity(text, setting->units, &value) || value < setting->least || value > setting->most) {
            snprintf(message, message_bytes, "%s is '%.64s', but must be %s", setting->name, text, setting->expected);
            return false;
        }
        memcpy((char *)&read + setting->offset, &value, sizeof value);
    }
    /* A seed's schedule repeats only if blocks do not run side by side. */
    if (!read.threads)
        read.threads = read.seed ? 1 : smaller(cushim_host_cpus(), CUSHIM_MAX_THREADS);
    /* Programs size their buffers by what the device reports, so it must not report more than the host can give. */
    if (!read.memory_bytes)
        read.memory_bytes = smaller(H100_MEMORY_BYTES, cushim_host_memory_bytes() / MIB * MIB);
    *settings = read;
    return true;
}

static struct cushim_settings settings;
static atomic_bool are_read; /* spares each launch several calls of pthread_once */

static void read_or_exit(void)
{
    char message[256];
    cushim_warn_of_unknown_variables();
    are_read = cushim_settings_read(&settings, message, sizeof message);
    if (are_read)
        return;
    cushim_report_error(NULL, "%s", message);
    fflush(NULL);
    _exit(2); /* exit() would run destructors, which may call the core again */
}

const struct cushim_settings *cushim_settings(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!are_read)
        pthread_once(&once, read_or_exit);
    return &settings;
}
