/* nvToolsExt.h: NVTX, as it behaves with no profiler attached: every call does nothing. */
#ifndef CUSHIM_NVTOOLSEXT_H
#define CUSHIM_NVTOOLSEXT_H

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum {
    NVTX_MESSAGE_UNKNOWN,
    NVTX_MESSAGE_TYPE_ASCII,
    NVTX_MESSAGE_TYPE_UNICODE,
    NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum {
    NVTX_PAYLOAD_UNKNOWN,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
    NVTX_PAYLOAD_TYPE_INT64,
    NVTX_PAYLOAD_TYPE_DOUBLE,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
    NVTX_PAYLOAD_TYPE_INT32,
    NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union {
    const char *ascii;
    const wchar_t *unicode;
    nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxEventAttributes_t;

#define CUSHIM_NVTX_UNUSED(Type, name) Type name __attribute__((unused))
#define CUSHIM_NVTX(Result, name, answer, ...)                                                                         \
    static inline Result nvtx##name(__VA_ARGS__)                                                                       \
    {                                                                                                                  \
        return answer;                                                                                                 \
    }

/* A call that takes a narrow string or a wide one, after something else or alone. */
#define CUSHIM_NVTX_NAMING(name, Type)                                                                                 \
    CUSHIM_NVTX(void, name##A, , CUSHIM_NVTX_UNUSED(Type, object), CUSHIM_NVTX_UNUSED(const char *, text))             \
    CUSHIM_NVTX(void, name##W, , CUSHIM_NVTX_UNUSED(Type, object), CUSHIM_NVTX_UNUSED(const wchar_t *, text))
#define CUSHIM_NVTX_TEXT(Result, name, answer)                                                                         \
    CUSHIM_NVTX(Result, name##A, answer, CUSHIM_NVTX_UNUSED(const char *, text))                                       \
    CUSHIM_NVTX(Result, name##W, answer, CUSHIM_NVTX_UNUSED(const wchar_t *, text))

#define CUSHIM_NVTX_DOMAIN CUSHIM_NVTX_UNUSED(nvtxDomainHandle_t, domain)
#define CUSHIM_NVTX_EVENT(Result, name, answer)                                                                        \
    CUSHIM_NVTX_TEXT(Result, name, answer)                                                                             \
    CUSHIM_NVTX(Result, name##Ex, answer, CUSHIM_NVTX_UNUSED(const nvtxEventAttributes_t *, event))                    \
    CUSHIM_NVTX(Result, Domain##name##Ex, answer, CUSHIM_NVTX_DOMAIN,                                                  \
                CUSHIM_NVTX_UNUSED(const nvtxEventAttributes_t *, event))

CUSHIM_NVTX_EVENT(void, Mark, )
CUSHIM_NVTX_EVENT(nvtxRangeId_t, RangeStart, 0)
CUSHIM_NVTX_EVENT(int, RangePush, NVTX_NO_PUSH_POP_TRACKING)
CUSHIM_NVTX(int, RangePop, NVTX_NO_PUSH_POP_TRACKING, void)
CUSHIM_NVTX(int, DomainRangePop, NVTX_NO_PUSH_POP_TRACKING, CUSHIM_NVTX_DOMAIN)
CUSHIM_NVTX(void, RangeEnd, , CUSHIM_NVTX_UNUSED(nvtxRangeId_t, range))
CUSHIM_NVTX(void, DomainRangeEnd, , CUSHIM_NVTX_DOMAIN, CUSHIM_NVTX_UNUSED(nvtxRangeId_t, range))
CUSHIM_NVTX_TEXT(nvtxDomainHandle_t, DomainCreate, NULL)
CUSHIM_NVTX(void, DomainDestroy, , CUSHIM_NVTX_DOMAIN)
CUSHIM_NVTX(nvtxStringHandle_t, DomainRegisterStringA, NULL, CUSHIM_NVTX_DOMAIN, CUSHIM_NVTX_UNUSED(const char *, text))
CUSHIM_NVTX(void, DomainNameCategoryA, , CUSHIM_NVTX_DOMAIN, CUSHIM_NVTX_UNUSED(uint32_t, category),
            CUSHIM_NVTX_UNUSED(const char *, text))
CUSHIM_NVTX(void, Initialize, , CUSHIM_NVTX_UNUSED(const void *, reserved))
CUSHIM_NVTX_NAMING(NameCategory, uint32_t)
CUSHIM_NVTX_NAMING(NameOsThread, uint32_t)

#define nvtxMark nvtxMarkA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxRangePush nvtxRangePushA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA

#endif
