/* memory_pool.c: stream-ordered allocation, and its pools. */
#include "emu/api/driver/driver.h"

FORWARD(cuMemAllocAsync, (CUdeviceptr * address, size_t bytes, CUstream stream),
        cushim_call_malloc_async((void **)address, bytes, stream))
FORWARD(cuMemAllocFromPoolAsync, (CUdeviceptr * address, size_t bytes, CUmemoryPool pool, CUstream stream),
        cushim_call_malloc_from_pool_async((void **)address, bytes, pool, stream))
FORWARD(cuMemFreeAsync, (CUdeviceptr address, CUstream stream), cushim_call_free_async(as_pointer(address), stream))
FORWARD(cuMemPoolCreate, (CUmemoryPool * pool, const CUmemPoolProps *properties),
        cushim_call_mem_pool_create(pool, (const struct cudaMemPoolProps *)properties))
FORWARD(cuMemPoolDestroy, (CUmemoryPool pool), cushim_call_mem_pool_destroy(pool))
FORWARD(cuMemPoolTrimTo, (CUmemoryPool pool, size_t bytes_to_keep), cushim_call_mem_pool_trim_to(pool, bytes_to_keep))
FORWARD(cuMemPoolGetAttribute, (CUmemoryPool pool, CUmemPool_attribute attribute, void *value),
        cushim_call_mem_pool_get_attribute(pool, (enum cudaMemPoolAttr)attribute, value))
FORWARD(cuMemPoolSetAttribute, (CUmemoryPool pool, CUmemPool_attribute attribute, void *value),
        cushim_call_mem_pool_set_attribute(pool, (enum cudaMemPoolAttr)attribute, value))
FORWARD(cuMemPoolSetAccess, (CUmemoryPool pool, const CUmemAccessDesc *accesses, size_t count),
        cushim_call_mem_pool_set_access(pool, (const struct cudaMemAccessDesc *)accesses, count))
FORWARD(cuMemPoolGetAccess, (CUmemAccess_flags * flags, CUmemoryPool pool, CUmemLocation *location),
        cushim_call_mem_pool_get_access((enum cudaMemAccessFlags *)flags, pool, (struct cudaMemLocation *)location))
FORWARD(cuMemPoolExportToShareableHandle,
        (void *shareable, CUmemoryPool pool, CUmemAllocationHandleType type, unsigned long long flags),
        cushim_call_mem_pool_export(shareable, pool, (enum cudaMemAllocationHandleType)type, flags != 0))
FORWARD(cuMemPoolImportFromShareableHandle,
        (CUmemoryPool * pool, void *shareable, CUmemAllocationHandleType type, unsigned long long flags),
        cushim_call_mem_pool_import(pool, shareable, (enum cudaMemAllocationHandleType)type, flags != 0))
FORWARD(cuMemPoolExportPointer, (CUmemPoolPtrExportData * data, CUdeviceptr address),
        cushim_call_mem_pool_export_pointer((struct cudaMemPoolPtrExportData *)data, as_pointer(address)))
FORWARD(cuMemPoolImportPointer, (CUdeviceptr * address, CUmemoryPool pool, CUmemPoolPtrExportData *data),
        cushim_call_mem_pool_import_pointer((void **)address, pool, (struct cudaMemPoolPtrExportData *)data))
FORWARD(cuDeviceGetDefaultMemPool, (CUmemoryPool * pool, CUdevice device),
        cushim_call_device_get_default_mem_pool(pool, device))
FORWARD(cuDeviceGetMemPool, (CUmemoryPool * pool, CUdevice device), cushim_call_device_get_mem_pool(pool, device))
FORWARD(cuDeviceSetMemPool, (CUdevice device, CUmemoryPool pool), cushim_call_device_set_mem_pool(device, pool))
FORWARD(cuMemGetDefaultMemPool, (CUmemoryPool * pool, CUmemLocation *location, CUmemAllocationType type),
        cushim_call_mem_get_default_mem_pool(pool, (struct cudaMemLocation *)location,
                                             (enum cudaMemAllocationType)type))
FORWARD(cuMemGetMemPool, (CUmemoryPool * pool, CUmemLocation *location, CUmemAllocationType type),
        cushim_call_mem_get_mem_pool(pool, (struct cudaMemLocation *)location, (enum cudaMemAllocationType)type))
FORWARD(cuMemSetMemPool, (CUmemLocation * location, CUmemAllocationType type, CUmemoryPool pool),
        cushim_call_mem_set_mem_pool((struct cudaMemLocation *)location, (enum cudaMemAllocationType)type, pool))
FORWARD(cuDeviceGraphMemTrim, (CUdevice device), cushim_call_device_graph_mem_trim(device))
FORWARD(cuDeviceGetGraphMemAttribute, (CUdevice device, CUgraphMem_attribute attribute, void *value),
        cushim_call_device_get_graph_mem_attribute(device, (enum cudaGraphMemAttributeType)attribute, value))
FORWARD(cuDeviceSetGraphMemAttribute, (CUdevice device, CUgraphMem_attribute attribute, void *value),
        cushim_call_device_set_graph_mem_attribute(device, (enum cudaGraphMemAttributeType)attribute, value))
