/* error.c: the driver's errors, which have the runtime's values where both have one. */
#include "emu/api/driver/driver.h"

static const char *name_of(CUresult error)
{
    switch (error) {
#define CUSHIM_DRIVER_ERROR(name, value, message)                                                                      \
    case name:                                                                                                         \
        return #name;
#include <cushim/driver/errors.def>
#undef CUSHIM_DRIVER_ERROR
    }
    return NULL;
}

static const char *message_of(CUresult error)
{
    switch (error) {
#define CUSHIM_DRIVER_ERROR(name, value, message)                                                                      \
    case name:                                                                                                         \
        return message;
#include <cushim/driver/errors.def>
#undef CUSHIM_DRIVER_ERROR
    }
    return NULL;
}

/* The runtime's other codes tell which argument was wrong. */
CUresult cushim_driver_result(cudaError_t err)
{
    if (err == cudaErrorInvalidDeviceFunction)
        return CUDA_ERROR_INVALID_HANDLE;
    return name_of((CUresult)err) ? (CUresult)err : CUDA_ERROR_INVALID_VALUE;
}

static CUresult answer(const char **place, const char *text)
{
    if (place)
        *place = text;
    return place && text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorName(CUresult error, const char **name)
{
    return answer(name, name_of(error));
}

CUresult cuGetErrorString(CUresult error, const char **message)
{
    return answer(message, message_of(error));
}
