/* builtin_types.h: every type that the runtime API uses. */
#ifndef __BUILTIN_TYPES_H__
#define __BUILTIN_TYPES_H__

#include <device_types.h>
#include <driver_types.h>
#include <vector_types.h>

#endif
