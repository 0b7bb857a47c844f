// The OpenCL back end of bench.h. Kernels come from NAME.cl; a device pointer is a cl_mem in disguise.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

struct dim3 {
    size_t x, y, z;
    dim3(size_t x, size_t y = 1, size_t z = 1) : x(x), y(y), z(z)
    {
    }
};

struct float4 {
    float x, y, z, w;
};

inline void check(cl_int status)
{
    if (status == CL_SUCCESS)
        return;
    std::fprintf(stderr, "OpenCL error %d\n", status);
    std::exit(1);
}

template <class Create, class... Args> auto create(Create function, Args... args)
{
    cl_int status;
    auto object = function(args..., &status);
    check(status);
    return object;
}

// The CPU device of the first platform; run.py shows the loader one platform at a time.
inline struct OpenCL {
    cl_context context;
    cl_command_queue queue;
    cl_program program;

    OpenCL()
    {
        cl_platform_id platform;
        cl_device_id device;
        check(clGetPlatformIDs(1, &platform, nullptr));
        check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr));
        context = create(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
        queue = create(clCreateCommandQueue, context, device, 0);

        std::ifstream file(std::filesystem::path(__BASE_FILE__).replace_extension(".cl"));
        std::string source(std::istreambuf_iterator<char>(file), {});
        const char *text = source.c_str();
        program = create(clCreateProgramWithSource, context, 1, &text, nullptr);
        if (cl_int status = clBuildProgram(program, 1, &device, "", nullptr, nullptr)) {
            static char log[1 << 16];
            clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, nullptr);
            std::fputs(log, stderr);
            check(status);
        }
    }
} opencl;

inline void *allocate(size_t bytes)
{
    return create(clCreateBuffer, opencl.context, CL_MEM_READ_WRITE, bytes, nullptr);
}

inline void upload(void *array, const void *from, size_t bytes)
{
    check(clEnqueueWriteBuffer(opencl.queue, cl_mem(array), CL_TRUE, 0, bytes, from, 0, nullptr, nullptr));
}

inline void download(void *to, const void *array, size_t bytes)
{
    check(clEnqueueReadBuffer(opencl.queue, cl_mem(array), CL_TRUE, 0, bytes, to, 0, nullptr, nullptr));
}

inline void clear(void *array, size_t bytes)
{
    const cl_uint zero = 0;
    check(clEnqueueFillBuffer(opencl.queue, cl_mem(array), &zero, sizeof zero, 0, bytes, 0, nullptr, nullptr));
}

inline void finish()
{
    check(clFinish(opencl.queue));
}

template <class... Args> void enqueue(cl_kernel kernel, dim3 grid, dim3 block, Args... args)
{
    cl_uint index = 0;
    (check(clSetKernelArg(kernel, index++, sizeof args, &args)), ...);
    const size_t local[] = {block.x, block.y, block.z};
    const size_t global[] = {grid.x * block.x, grid.y * block.y, grid.z * block.z};
    const cl_uint rank = global[2] > 1 ? 3 : global[1] > 1 ? 2 : 1;
    check(clEnqueueNDRangeKernel(opencl.queue, kernel, rank, nullptr, global, local, 0, nullptr, nullptr));
}

#define LAUNCH(kernel, grid, block, ...)                                                                               \
    do {                                                                                                               \
        static cl_kernel cached = create(clCreateKernel, opencl.program, #kernel);                                     \
        enqueue(cached, grid, block, __VA_ARGS__);                                                                     \
    } while (0)
