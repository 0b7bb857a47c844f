/* properties.h: the H100's attributes as constants: CUSHIM_H100(WarpSize) is the value of cudaDevAttrWarpSize. */
#ifndef CUSHIM_API_PROPERTIES_H
#define CUSHIM_API_PROPERTIES_H

#include "emu/abi/abi.h"
#include "emu/core/exec/gpu.h"

enum {
#define CUSHIM_ATTRIBUTE(name, number, value) CUSHIM_VALUE_OF_##name = (value),
#include <cushim/device_attributes.def>
#undef CUSHIM_ATTRIBUTE
};

#define CUSHIM_H100(attribute) CUSHIM_VALUE_OF_cudaDevAttr##attribute

#endif
