/* names.h: the symbol that each plain name of the driver API stands for. These are macros, since programs turn them
 * into strings for dlsym. */
#ifndef CUSHIM_DRIVER_NAMES_H
#define CUSHIM_DRIVER_NAMES_H

/* Each translation unit chooses what stream 0 means. */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define CUSHIM_PTDS(symbol) symbol##_ptds
#define CUSHIM_PTSZ(symbol) symbol##_ptsz
#else
#define CUSHIM_PTDS(symbol) symbol
#define CUSHIM_PTSZ(symbol) symbol
#endif

#define cuArray3DCreate cuArray3DCreate_v2
#define cuArray3DGetDescriptor cuArray3DGetDescriptor_v2
#define cuArrayCreate cuArrayCreate_v2
#define cuArrayGetDescriptor cuArrayGetDescriptor_v2
#define cuCtxCreate cuCtxCreate_v4
#define cuCtxDestroy cuCtxDestroy_v2
#define cuCtxPopCurrent cuCtxPopCurrent_v2
#define cuCtxPushCurrent cuCtxPushCurrent_v2
#define cuDeviceGetUuid cuDeviceGetUuid_v2
#define cuDevicePrimaryCtxRelease cuDevicePrimaryCtxRelease_v2
#define cuDevicePrimaryCtxReset cuDevicePrimaryCtxReset_v2
#define cuDevicePrimaryCtxSetFlags cuDevicePrimaryCtxSetFlags_v2
#define cuDeviceTotalMem cuDeviceTotalMem_v2
#define cuEventDestroy cuEventDestroy_v2
#define cuEventElapsedTime cuEventElapsedTime_v2
#define cuEventRecord CUSHIM_PTSZ(cuEventRecord)
#define cuEventRecordWithFlags CUSHIM_PTSZ(cuEventRecordWithFlags)
#define cuGetProcAddress cuGetProcAddress_v2
#define cuGraphAddDependencies cuGraphAddDependencies_v2
#define cuGraphAddKernelNode cuGraphAddKernelNode_v2
#define cuGraphAddNode cuGraphAddNode_v2
#define cuGraphExecKernelNodeSetParams cuGraphExecKernelNodeSetParams_v2
#define cuGraphExecUpdate cuGraphExecUpdate_v2
#define cuGraphGetEdges cuGraphGetEdges_v2
#define cuGraphInstantiate cuGraphInstantiateWithFlags
#define cuGraphInstantiateWithParams CUSHIM_PTSZ(cuGraphInstantiateWithParams)
#define cuGraphKernelNodeGetParams cuGraphKernelNodeGetParams_v2
#define cuGraphKernelNodeSetParams cuGraphKernelNodeSetParams_v2
#define cuGraphLaunch CUSHIM_PTSZ(cuGraphLaunch)
#define cuGraphNodeGetDependencies cuGraphNodeGetDependencies_v2
#define cuGraphNodeGetDependentNodes cuGraphNodeGetDependentNodes_v2
#define cuGraphRemoveDependencies cuGraphRemoveDependencies_v2
#define cuGraphUpload CUSHIM_PTSZ(cuGraphUpload)
#define cuGraphicsMapResources CUSHIM_PTSZ(cuGraphicsMapResources)
#define cuGraphicsResourceGetMappedPointer cuGraphicsResourceGetMappedPointer_v2
#define cuGraphicsResourceSetMapFlags cuGraphicsResourceSetMapFlags_v2
#define cuGraphicsUnmapResources CUSHIM_PTSZ(cuGraphicsUnmapResources)
#define cuIpcOpenMemHandle cuIpcOpenMemHandle_v2
#define cuLaunchCooperativeKernel CUSHIM_PTSZ(cuLaunchCooperativeKernel)
#define cuLaunchHostFunc CUSHIM_PTSZ(cuLaunchHostFunc)
#define cuLaunchKernel CUSHIM_PTSZ(cuLaunchKernel)
#define cuLaunchKernelEx CUSHIM_PTSZ(cuLaunchKernelEx)
#define cuLinkAddData cuLinkAddData_v2
#define cuLinkAddFile cuLinkAddFile_v2
#define cuLinkCreate cuLinkCreate_v2
#define cuMemAdvise cuMemAdvise_v2
#define cuMemAlloc cuMemAlloc_v2
#define cuMemAllocAsync CUSHIM_PTSZ(cuMemAllocAsync)
#define cuMemAllocFromPoolAsync CUSHIM_PTSZ(cuMemAllocFromPoolAsync)
#define cuMemAllocHost cuMemAllocHost_v2
#define cuMemAllocPitch cuMemAllocPitch_v2
#define cuMemBatchDecompressAsync CUSHIM_PTSZ(cuMemBatchDecompressAsync)
#define cuMemDiscardAndPrefetchBatchAsync CUSHIM_PTSZ(cuMemDiscardAndPrefetchBatchAsync)
#define cuMemDiscardBatchAsync CUSHIM_PTSZ(cuMemDiscardBatchAsync)
#define cuMemFree cuMemFree_v2
#define cuMemFreeAsync CUSHIM_PTSZ(cuMemFreeAsync)
#define cuMemGetAddressRange cuMemGetAddressRange_v2
#define cuMemGetInfo cuMemGetInfo_v2
#define cuMemHostGetDevicePointer cuMemHostGetDevicePointer_v2
#define cuMemHostRegister cuMemHostRegister_v2
#define cuMemMapArrayAsync CUSHIM_PTSZ(cuMemMapArrayAsync)
#define cuMemPrefetchAsync CUSHIM_PTSZ(cuMemPrefetchAsync_v2)
#define cuMemPrefetchBatchAsync CUSHIM_PTSZ(cuMemPrefetchBatchAsync)
#define cuMemcpy CUSHIM_PTDS(cuMemcpy)
#define cuMemcpy2D CUSHIM_PTDS(cuMemcpy2D_v2)
#define cuMemcpy2DAsync CUSHIM_PTSZ(cuMemcpy2DAsync_v2)
#define cuMemcpy2DUnaligned CUSHIM_PTDS(cuMemcpy2DUnaligned_v2)
#define cuMemcpy3D CUSHIM_PTDS(cuMemcpy3D_v2)
#define cuMemcpy3DAsync CUSHIM_PTSZ(cuMemcpy3DAsync_v2)
#define cuMemcpy3DBatchAsync CUSHIM_PTSZ(cuMemcpy3DBatchAsync_v2)
#define cuMemcpy3DPeer CUSHIM_PTDS(cuMemcpy3DPeer)
#define cuMemcpy3DPeerAsync CUSHIM_PTSZ(cuMemcpy3DPeerAsync)
#define cuMemcpyAsync CUSHIM_PTSZ(cuMemcpyAsync)
#define cuMemcpyAtoA CUSHIM_PTDS(cuMemcpyAtoA_v2)
#define cuMemcpyAtoD CUSHIM_PTDS(cuMemcpyAtoD_v2)
#define cuMemcpyAtoH CUSHIM_PTDS(cuMemcpyAtoH_v2)
#define cuMemcpyAtoHAsync CUSHIM_PTSZ(cuMemcpyAtoHAsync_v2)
#define cuMemcpyBatchAsync CUSHIM_PTSZ(cuMemcpyBatchAsync_v2)
#define cuMemcpyDtoA CUSHIM_PTDS(cuMemcpyDtoA_v2)
#define cuMemcpyDtoD CUSHIM_PTDS(cuMemcpyDtoD_v2)
#define cuMemcpyDtoDAsync CUSHIM_PTSZ(cuMemcpyDtoDAsync_v2)
#define cuMemcpyDtoH CUSHIM_PTDS(cuMemcpyDtoH_v2)
#define cuMemcpyDtoHAsync CUSHIM_PTSZ(cuMemcpyDtoHAsync_v2)
#define cuMemcpyHtoA CUSHIM_PTDS(cuMemcpyHtoA_v2)
#define cuMemcpyHtoAAsync CUSHIM_PTSZ(cuMemcpyHtoAAsync_v2)
#define cuMemcpyHtoD CUSHIM_PTDS(cuMemcpyHtoD_v2)
#define cuMemcpyHtoDAsync CUSHIM_PTSZ(cuMemcpyHtoDAsync_v2)
#define cuMemcpyPeer CUSHIM_PTDS(cuMemcpyPeer)
#define cuMemcpyPeerAsync CUSHIM_PTSZ(cuMemcpyPeerAsync)
#define cuMemsetD16 CUSHIM_PTDS(cuMemsetD16_v2)
#define cuMemsetD16Async CUSHIM_PTSZ(cuMemsetD16Async)
#define cuMemsetD2D16 CUSHIM_PTDS(cuMemsetD2D16_v2)
#define cuMemsetD2D16Async CUSHIM_PTSZ(cuMemsetD2D16Async)
#define cuMemsetD2D32 CUSHIM_PTDS(cuMemsetD2D32_v2)
#define cuMemsetD2D32Async CUSHIM_PTSZ(cuMemsetD2D32Async)
#define cuMemsetD2D8 CUSHIM_PTDS(cuMemsetD2D8_v2)
#define cuMemsetD2D8Async CUSHIM_PTSZ(cuMemsetD2D8Async)
#define cuMemsetD32 CUSHIM_PTDS(cuMemsetD32_v2)
#define cuMemsetD32Async CUSHIM_PTSZ(cuMemsetD32Async)
#define cuMemsetD8 CUSHIM_PTDS(cuMemsetD8_v2)
#define cuMemsetD8Async CUSHIM_PTSZ(cuMemsetD8Async)
#define cuModuleGetGlobal cuModuleGetGlobal_v2
#define cuSignalExternalSemaphoresAsync CUSHIM_PTSZ(cuSignalExternalSemaphoresAsync)
#define cuStreamAddCallback CUSHIM_PTSZ(cuStreamAddCallback)
#define cuStreamAttachMemAsync CUSHIM_PTSZ(cuStreamAttachMemAsync)
#define cuStreamBatchMemOp CUSHIM_PTSZ(cuStreamBatchMemOp_v2)
#define cuStreamBeginCapture CUSHIM_PTSZ(cuStreamBeginCapture_v2)
#define cuStreamBeginCaptureToGraph CUSHIM_PTSZ(cuStreamBeginCaptureToGraph)
#define cuStreamCopyAttributes CUSHIM_PTSZ(cuStreamCopyAttributes)
#define cuStreamDestroy cuStreamDestroy_v2
#define cuStreamEndCapture CUSHIM_PTSZ(cuStreamEndCapture)
#define cuStreamGetAttribute CUSHIM_PTSZ(cuStreamGetAttribute)
#define cuStreamGetCaptureInfo CUSHIM_PTSZ(cuStreamGetCaptureInfo_v3)
#define cuStreamGetCtx CUSHIM_PTSZ(cuStreamGetCtx)
#define cuStreamGetCtx_v2 CUSHIM_PTSZ(cuStreamGetCtx_v2)
#define cuStreamGetDevice CUSHIM_PTSZ(cuStreamGetDevice)
#define cuStreamGetFlags CUSHIM_PTSZ(cuStreamGetFlags)
#define cuStreamGetId CUSHIM_PTSZ(cuStreamGetId)
#define cuStreamGetPriority CUSHIM_PTSZ(cuStreamGetPriority)
#define cuStreamIsCapturing CUSHIM_PTSZ(cuStreamIsCapturing)
#define cuStreamQuery CUSHIM_PTSZ(cuStreamQuery)
#define cuStreamSetAttribute CUSHIM_PTSZ(cuStreamSetAttribute)
#define cuStreamSynchronize CUSHIM_PTSZ(cuStreamSynchronize)
#define cuStreamUpdateCaptureDependencies CUSHIM_PTSZ(cuStreamUpdateCaptureDependencies_v2)
#define cuStreamWaitEvent CUSHIM_PTSZ(cuStreamWaitEvent)
#define cuStreamWaitValue32 CUSHIM_PTSZ(cuStreamWaitValue32_v2)
#define cuStreamWaitValue64 CUSHIM_PTSZ(cuStreamWaitValue64_v2)
#define cuStreamWriteValue32 CUSHIM_PTSZ(cuStreamWriteValue32_v2)
#define cuStreamWriteValue64 CUSHIM_PTSZ(cuStreamWriteValue64_v2)
#define cuTexRefGetAddress cuTexRefGetAddress_v2
#define cuTexRefSetAddress cuTexRefSetAddress_v2
#define cuTexRefSetAddress2D cuTexRefSetAddress2D_v3
#define cuWaitExternalSemaphoresAsync CUSHIM_PTSZ(cuWaitExternalSemaphoresAsync)

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
static inline CUresult cuGetProcAddress_v2_ptsz(const char *name, void **address, int version, cuuint64_t flags,
                                                CUdriverProcAddressQueryResult *status)
{
    return cuGetProcAddress_v2(name, address, version,
                               flags ? flags : (cuuint64_t)CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, status);
}
#define cuGetProcAddress_v2 cuGetProcAddress_v2_ptsz
#endif

#endif
