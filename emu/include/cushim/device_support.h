/* device_support.h: the functions of the emulator's archive that only the device headers call. */
#ifndef CUSHIM_DEVICE_SUPPORT_H
#define CUSHIM_DEVICE_SUPPORT_H

#include "abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each leaves the old 16 bytes of `address` in its second argument. */
CUSHIM_DEVICE_CALL void cushim_atomic_compare_exchange_128(void *address, void *expected, const void *value);
CUSHIM_DEVICE_CALL void cushim_atomic_exchange_128(void *address, void *value);

#ifdef __cplusplus
}
#endif

#endif
