/* tenant.c: hands out the numbers of further tenants. */
#include "emu/core/module/tenant.h"

#include <stdatomic.h>

/* A number stays with the device that first had it, as the queues that were made for it do. */
static struct {
    atomic_int device_from_1;
    atomic_bool is_open;
} tenants[CUSHIM_MAX_TENANTS];
static atomic_uint open_count;

int cushim_tenant_open(int device)
{
    for (int tenant = CUSHIM_MAX_DEVICES; tenant < CUSHIM_MAX_TENANTS; tenant++) {
        atomic_compare_exchange_strong(&tenants[tenant].device_from_1, &(int){0}, device + 1);
        if (cushim_tenant_device(tenant) == device && !atomic_exchange(&tenants[tenant].is_open, true)) {
            open_count++;
            return tenant;
        }
    }
    return -1;
}

void cushim_tenant_close(int tenant)
{
    open_count -= atomic_exchange(&tenants[tenant].is_open, false);
}

int cushim_tenant_device(int tenant)
{
    return tenant < CUSHIM_MAX_DEVICES ? tenant : tenants[tenant].device_from_1 - 1;
}

bool cushim_tenants_share(void)
{
    return open_count;
}
