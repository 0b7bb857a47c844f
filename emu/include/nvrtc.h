/* nvrtc.h: compiling device code while a program runs. docs/reference/nvrtc.md describes it. */
#ifndef __NVRTC_H__
#define __NVRTC_H__

#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
#define CUSHIM_RESULT(name) name,
#include <cushim/nvrtc_results.def>
#undef CUSHIM_RESULT
} nvrtcResult;

typedef struct _nvrtcProgram *nvrtcProgram;

const char *nvrtcGetErrorString(nvrtcResult result);
nvrtcResult nvrtcVersion(int *major, int *minor);
nvrtcResult nvrtcGetNumSupportedArchs(int *count);
nvrtcResult nvrtcGetSupportedArchs(int *architectures);

nvrtcResult nvrtcCreateProgram(nvrtcProgram *created, const char *source, const char *name, int header_count,
                               const char *const *headers, const char *const *header_names);
nvrtcResult nvrtcDestroyProgram(nvrtcProgram *destroyed);
nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression);
nvrtcResult nvrtcSetFlowCallback(nvrtcProgram program, int (*cancels)(void *payload, void *unused), void *payload);
nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count, const char *const *words);

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **name);
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *bytes);
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *bytes);
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *bytes);
nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetLTOIR(nvrtcProgram program, char *bytes);
nvrtcResult nvrtcGetOptiXIRSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetOptiXIR(nvrtcProgram program, char *bytes);

nvrtcResult nvrtcGetPCHHeapSize(size_t *size);
nvrtcResult nvrtcSetPCHHeapSize(size_t size);
nvrtcResult nvrtcGetPCHCreateStatus(nvrtcProgram program);
nvrtcResult nvrtcGetPCHHeapSizeRequired(nvrtcProgram program, size_t *size);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && NVRTC_GET_TYPE_NAME
#include <cxxabi.h>
#include <string>
#include <typeinfo>

inline nvrtcResult nvrtcGetTypeName(const std::type_info &type, std::string *name)
{
    char *text = abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr);
    if (!text)
        return NVRTC_ERROR_INTERNAL_ERROR;
    name->assign(text);
    free(text);
    return NVRTC_SUCCESS;
}

/* typeid forgets const and &, but not those of a template's argument. */
template <typename> struct cushim_named_type {
};

template <typename Type> nvrtcResult nvrtcGetTypeName(std::string *name)
{
    nvrtcResult result = nvrtcGetTypeName(typeid(cushim_named_type<Type>), name);
    if (result == NVRTC_SUCCESS)
        name->erase(name->size() - 1).erase(0, name->find('<') + 1);
    return result;
}
#endif

#endif
