// What a device says of itself through the driver, and the name and text of every error.
// flags: -lcuda
#include "parts/show.h"
#include <initializer_list>

int main() {
    char text[64];
    size_t size;
    int value, major, minor;
    CUdevice device;
    CUuuid id;
    cudaDeviceProp properties;
    SHOW(cuDriverGetVersion(nullptr));
    cuInit(0);
    cudaGetDeviceProperties(&properties, 0);
    SHOW(cuDeviceGet(&device, -1));
    SHOW(cuDeviceGetName(text, 64, 99));
    SHOW(cuDeviceGetName(text, 4, 0)), VALUE(strlen(text));
    SHOW(cuDeviceGetName(text, 64, 0)), VALUE(strcmp(text, properties.name));
    SHOW(cuDeviceGetUuid(&id, 0)), VALUE(memcmp(&id, &properties.uuid, sizeof id));
    SHOW(cuDeviceTotalMem(&size, 0)), VALUE(size == properties.totalGlobalMem);
    SHOW(cuDeviceComputeCapability(&major, &minor, 0)), VALUE(10 * major + minor);
    SHOW(cuDeviceGetPCIBusId(text, 64, 0));
    SHOW(cuDeviceGetByPCIBusId(&device, text)), VALUE(device);
    SHOW(cuDeviceCanAccessPeer(&value, 0, 0)), VALUE(value);
    SHOW(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 99));
    SHOW(cuDeviceGetTexture1DLinearMaxWidth(&size, CU_AD_FORMAT_FLOAT, 4, 0)), VALUE(size);
    for (int attribute : {0, 44, 102, 107, 122, 123, 127, 148}) {
        value = -1;
        const CUresult result = cuDeviceGetAttribute(&value, CUdevice_attribute(attribute), 0);
        printf("attribute %d: %s, %d\n", attribute, name(result), value);
    }
    for (int code = 0; code < 1000; code++) {
        const char *called, *meaning;
        if (!cuGetErrorName(CUresult(code), &called) && !cuGetErrorString(CUresult(code), &meaning)) printf("%d %s: %s\n", code, called, meaning);
    }
}
