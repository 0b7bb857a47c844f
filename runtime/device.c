/* device.c: the table of back ends, and the choice of a device among them. */
#include "config.h"

#include "emu/support/environment.h"
#include "emu/support/list.h"
#include "emu/support/spelling.h"
#include "runtime/backend.h"
#include "runtime/kernel_names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A GPU's back end is linked only if the program holds kernels for it, so others don't need the vendor's library. */
extern const struct cushim_backend cushim_cuda_backend __attribute__((weak));
extern const struct cushim_backend cushim_hip_backend __attribute__((weak));
#if HAVE_EMULATION
extern const struct cushim_backend cushim_emu_backend;
#else
extern const struct cushim_backend cushim_emu_backend __attribute__((weak));
#endif

static const struct entry {
    const char *name;
    const struct cushim_backend *backend; /* null if it is not linked */
    const char *configure_option;
} entries[] = {
    {"cuda", &cushim_cuda_backend, "--with-cuda"},
    {"hip", &cushim_hip_backend, "--with-hip"},
    {"emu", &cushim_emu_backend, "--with-emulation"},
};

enum { ENTRY_COUNT = COUNT_OF(entries) };

const char *cushim_backend_at(size_t index)
{
    return index < ENTRY_COUNT ? entries[index].name : NULL;
}

static const struct entry *find_entry(const char *name, size_t length)
{
    const char *names[ENTRY_COUNT];
    for (size_t i = 0; i < ENTRY_COUNT; i++) {
        names[i] = entries[i].name;
        if (strlen(names[i]) == length && strncmp(names[i], name, length) == 0)
            return &entries[i];
    }
    const char *nearest = cushim_nearest_word(name, names, ENTRY_COUNT);
    cushim_fail(CUSHIM_ERROR_BACKEND, "there is no back end '%.*s'; choose cuda, hip or emu%s%s", (int)length, name,
                nearest ? "; the nearest is " : "", nearest ? nearest : "");
    return NULL;
}

static cushim_status count_devices(const struct entry *entry, int *count)
{
    if (!entry)
        return CUSHIM_ERROR_BACKEND;
    if (entry->backend)
        return entry->backend->count(count);
    cushim_fail(CUSHIM_ERROR_BACKEND,
                "back end %s is not in this program; that takes --backend=%s and a cushim built %s", entry->name,
                entry->name, entry->configure_option);
    return CUSHIM_ERROR_BACKEND;
}

cushim_status cushim_device_count(const char *backend, int *count)
{
    if (!backend || !count)
        return cushim_fail_on_null(__func__);
    return count_devices(find_entry(backend, strlen(backend)), count);
}

static cushim_status open_numbered(cushim_device **out, const struct entry *entry, unsigned long number)
{
    int count;
    cushim_status status = count_devices(entry, &count);
    if (status != CUSHIM_OK)
        return status;
    if (number >= (unsigned long)count)
        return cushim_fail(CUSHIM_ERROR_BACKEND, "back end %s has no device %lu; it has %d", entry->name, number,
                           count);
    cushim_device *device = calloc(1, sizeof *device);
    if (!device)
        return cushim_fail_on_host_memory();
    device->backend = entry->backend;
    device->number = (int)number;
    status = device->backend->describe(device->number, device->name, sizeof device->name);
    if (status == CUSHIM_OK)
        *out = device;
    else
        free(device);
    return status;
}

static cushim_status open_named(cushim_device **device, const char *name)
{
    size_t length = strcspn(name, ":");
    const char *digits = name[length] ? name + length + 1 : "0";
    if (!*digits || digits[strspn(digits, "0123456789")])
        return cushim_fail(CUSHIM_ERROR_BACKEND, "'%s' names no device; write it like cuda or cuda:1", name);
    return open_numbered(device, find_entry(name, length), strtoul(digits, NULL, 10));
}

static cushim_status open_first(cushim_device **device)
{
    char reasons[400] = "";
    for (const struct entry *entry = entries; entry < entries + ENTRY_COUNT; entry++) {
        int count;
        if (!entry->backend)
            continue;
        cushim_status status = count_devices(entry, &count);
        if (status == CUSHIM_OK)
            return open_numbered(device, entry, 0);
        size_t used = strlen(reasons);
        snprintf(reasons + used, sizeof reasons - used, "; %s", cushim_status_string(status));
    }
    return cushim_fail(CUSHIM_ERROR_BACKEND, "no back end in this program has a device%s", reasons);
}

cushim_status cushim_open(cushim_device **device, const char *name)
{
    if (!device)
        return cushim_fail_on_null(__func__);
    cushim_warn_of_unknown_variables();
    if (name)
        return open_named(device, name);
    const char *setting = getenv("CUSHIM_BACKEND");
    if (!setting || !*setting)
        return open_first(device);
    cushim_status status = open_named(device, setting);
    return status == CUSHIM_OK ? status : cushim_fail(status, "CUSHIM_BACKEND: %s", cushim_status_string(status));
}

void cushim_close(cushim_device *device)
{
    if (!device)
        return;
    cushim_synchronize(device);
    cushim_forget_kernel_names(device);
    free(device);
}

const char *cushim_backend_name(const cushim_device *device)
{
    return device ? device->backend->name : "";
}

const char *cushim_device_name(const cushim_device *device)
{
    return device ? device->name : "";
}

cushim_status cushim_synchronize(cushim_device *device)
{
    return device ? device->backend->synchronize(device->number) : cushim_fail_on_null(__func__);
}
