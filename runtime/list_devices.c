/* list_devices.c: prints each back end's devices, or why it has none, for `cushim info`. It is a program of its own so
 * that the other commands never load a vendor's library. */
#include "config.h"

#include "runtime/cushim.h"

#include <stdio.h>
#include <string.h>

static void print_device(const char *backend, int number)
{
    char name[32];
    cushim_device *device = NULL;
    snprintf(name, sizeof name, "%s:%d", backend, number);
    cushim_status status = cushim_open(&device, name);
    printf("%-15s%s\n", name, status == CUSHIM_OK ? cushim_device_name(device) : cushim_status_string(status));
    cushim_close(device);
}

int main(void)
{
    const char *backend;
    for (size_t i = 0; (backend = cushim_backend_at(i)); i++) {
        if (!strstr(CUSHIM_BACKENDS, backend))
            continue;
        int count = 0;
        cushim_status status = cushim_device_count(backend, &count);
        if (status != CUSHIM_OK)
            printf("%-15s%s\n", backend, cushim_status_string(status));
        for (int number = 0; number < count; number++)
            print_device(backend, number);
    }
    return 0;
}
