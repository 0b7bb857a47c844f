/* device_functions.h: the name under which programs ask for the device language, which a .cu file has anyway. */
#ifndef __DEVICE_FUNCTIONS_H__
#define __DEVICE_FUNCTIONS_H__

#include <cuda_runtime.h>

#endif
