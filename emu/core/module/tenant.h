/* tenant.h: those who use a device side by side, each with a primary queue and with contents of the variables.
 *
 * A device's first tenant has the device's own number, and needs no opening. So whoever knows of no others passes a
 * device for a tenant. */
#ifndef CUSHIM_CORE_TENANT_H
#define CUSHIM_CORE_TENANT_H

#include "emu/core/os/settings.h"

/* A GPU's memory would hold fewer. */
enum { CUSHIM_MAX_TENANTS = 256 };

/* A number for a further tenant of the device; or -1 if all are in use. */
int cushim_tenant_open(int device);
/* Its queues must be idle. */
void cushim_tenant_close(int tenant);

int cushim_tenant_device(int tenant);
/* Whether any device has a further tenant. */
bool cushim_tenants_share(void);

#endif
