/* device_language.h: all that device code may use without including a header. */
#ifndef CUSHIM_DEVICE_LANGUAGE_H
#define CUSHIM_DEVICE_LANGUAGE_H

#include <cushim/abi.h>
#include <device_launch_parameters.h>
#include <vector_functions.h>

#ifdef __CUSHIM_PORTABLE__
#include <cushim/portable/shared_memory.h>
#include <cushim/portable/threads.h>
#endif

/* Ahead of the C++ library, which must see the device's overloads. */
#include <cushim/device_libc.h>

#include <math_functions.h>

#include <cushim/intrinsics.h>

#include <cushim/atomics.h>
#include <cushim/lambda_traits.h>
#include <cushim/memory_access.h>
#include <cushim/ordered_atomics.h>
#include <cushim/synchronization.h>
#include <cushim/texture_functions.h>
#include <cushim/variadic.h>
#include <cushim/void_arithmetic.h>
#include <cushim/warp.h>

/* nvcc includes these in every .cu file, and programs rely on it. */
#include <cmath>
#include <cstdlib>
#include <ctype.h>
#include <limits.h>
#include <limits>
#include <math.h>
#include <new>
#include <type_traits>
#include <utility>

#ifdef __CUSHIM_PORTABLE__
#include <cushim/portable/launch.h>
#include <cushim/portable/libc.h>
#include <cushim/portable/variables.h>
#endif

#endif
