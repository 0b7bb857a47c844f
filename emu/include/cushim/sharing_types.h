/* sharing_types.h: the part of driver_types.h about sharing with other processes and other APIs. cushim lacks those
 * calls, but programs name the types in code that never runs. */
#ifndef CUSHIM_SHARING_TYPES_H
#define CUSHIM_SHARING_TYPES_H

/* Processes */

#define CUDA_IPC_HANDLE_SIZE 64
#define cudaIpcMemLazyEnablePeerAccess 0x01

#define CUSHIM_SHARED_HANDLE(name)                                                                                     \
    typedef struct name##_st {                                                                                         \
        char reserved[CUDA_IPC_HANDLE_SIZE];                                                                           \
    } name##_t;
CUSHIM_SHARED_HANDLE(cudaIpcEventHandle)
CUSHIM_SHARED_HANDLE(cudaIpcMemHandle)
CUSHIM_SHARED_HANDLE(cudaMemFabricHandle)
#undef CUSHIM_SHARED_HANDLE

struct cudaMemPoolPtrExportData {
    unsigned char reserved[64];
};

/* Graphics */

typedef struct cudaGraphicsResource *cudaGraphicsResource_t;

enum cudaGraphicsRegisterFlags {
    cudaGraphicsRegisterFlagsNone = 0,
    cudaGraphicsRegisterFlagsReadOnly = 1,
    cudaGraphicsRegisterFlagsWriteDiscard = 2,
    cudaGraphicsRegisterFlagsSurfaceLoadStore = 4,
    cudaGraphicsRegisterFlagsTextureGather = 8,
};

enum cudaGraphicsMapFlags {
    cudaGraphicsMapFlagsNone = 0,
    cudaGraphicsMapFlagsReadOnly = 1,
    cudaGraphicsMapFlagsWriteDiscard = 2,
};

/* External memory and semaphores */

typedef struct CUexternalMemory_st *cudaExternalMemory_t;
typedef struct CUexternalSemaphore_st *cudaExternalSemaphore_t;

#define CUSHIM_SEMAPHORE_NODE(Verb)                                                                                    \
    struct cudaExternalSemaphore##Verb##NodeParams {                                                                   \
        cudaExternalSemaphore_t *extSemArray;                                                                          \
        const struct cudaExternalSemaphore##Verb##Params *paramsArray;                                                 \
        unsigned numExtSems;                                                                                           \
    };
CUSHIM_SEMAPHORE_NODE(Signal)
CUSHIM_SEMAPHORE_NODE(Wait)
#undef CUSHIM_SEMAPHORE_NODE

#endif
