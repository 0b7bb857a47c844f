// Texture and surface references, which CUDA 12 removed, with each way to bind them.
#include <cstdio>

texture<float> line, unused;
static texture<uchar2, 2, cudaReadModeNormalizedFloat> picture;
texture<int, cudaTextureType2D> plane;
texture<float, 3, cudaReadModeElementType> volume;
surface<void, cudaSurfaceType2D> canvas;

__device__ float fetch_from(texture<float, 1, cudaReadModeElementType> source, int index)
{
    return tex1Dfetch(source, index);
}

__global__ void read_line(float *out, int skip)
{
    out[threadIdx.x] = fetch_from(line, threadIdx.x + skip);
}

__global__ void read_picture(float *out, float step)
{
    out[threadIdx.x] = 255 * tex2D(picture, threadIdx.x * step, 0).y;
}

__global__ void read_plane(float *out)
{
    out[threadIdx.x] = tex2D(plane, int(threadIdx.x) - 1, 1);
}

__global__ void read_volume(float *out)
{
    out[threadIdx.x] = tex3D(volume, 1, 1, 0.25f * threadIdx.x);
}

__global__ void paint()
{
    int old;
    surf2Dread(&old, canvas, 4 * threadIdx.x, 1);
    surf2Dwrite(old + 10 * surf2Dread<int>(canvas, 4 * threadIdx.x, 0), canvas, 4 * threadIdx.x, 1);
}

enum { COUNT = 8 };
static float *out;

static void show(const char *name)
{
    float values[COUNT];
    cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
    printf("%s:", name);
    for (float value : values)
        printf(" %.5g", value);
    printf(" (%s)\n", cudaGetErrorName(cudaGetLastError()));
}

static void linear_memory()
{
    float values[256], *memory;
    for (int i = 0; i < 256; i++)
        values[i] = i + 0.5f;
    cudaMalloc(&out, COUNT * sizeof *out);
    cudaMalloc(&memory, sizeof values);
    cudaMemcpy(memory, values, sizeof values, cudaMemcpyHostToDevice);
    cudaBindTexture(0, line, memory, 6 * sizeof *memory);
    read_line<<<1, COUNT>>>(out, 0);
    show("six elements");
    size_t offset;
    printf("unaligned, no offset: %s\n", cudaGetErrorName(cudaBindTexture(0, line, memory + 131, 64)));
    cudaBindTexture(&offset, line, memory + 131, 64);
    read_line<<<1, COUNT>>>(out, offset / sizeof *memory);
    show("unaligned");
    const textureReference *found;
    cudaGetTextureReference(&found, "line");
    cudaBindTexture(0, found, memory + 128, &found->channelDesc);
    read_line<<<1, COUNT>>>(out, 0);
    show("by name, no size");
}

static void arrays()
{
    unsigned char pairs[] = {0, 10, 0, 20, 0, 40, 0, 80};
    cudaArray *array;
    cudaMallocArray(&array, &picture.channelDesc, 4, 1);
    cudaMemcpyToArray(array, 0, 0, pairs, sizeof pairs, cudaMemcpyHostToDevice);
    cudaBindTextureToArray(picture, array);
    picture.normalized = true;
    read_picture<<<1, COUNT>>>(out, 0.25f);
    show("normalized after binding");
    picture.addressMode[0] = picture.addressMode[1] = cudaAddressModeWrap;
    picture.filterMode = cudaFilterModeLinear;
    read_picture<<<1, COUNT>>>(out, 0.25f);
    show("wrapped and filtered");
    printf("unbind: %s\n", cudaGetErrorName(cudaUnbindTexture(picture)));

    float cells[8] = {1, 2, 3, 4, 11, 12, 13, 14};
    cudaMemcpy3DParms copy = {};
    copy.extent = make_cudaExtent(2, 2, 2);
    cudaMalloc3DArray(&copy.dstArray, &volume.channelDesc, copy.extent);
    copy.srcPtr = make_cudaPitchedPtr(cells, 8, 2, 2);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    volume.filterMode = cudaFilterModeLinear;
    cudaBindTextureToArray(&volume, copy.dstArray, &volume.channelDesc);
    read_volume<<<1, COUNT>>>(out);
    show("volume");
}

static void planes()
{
    int numbers[2][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
    void *memory;
    size_t pitch;
    cudaMallocPitch(&memory, &pitch, 16, 2);
    cudaMemcpy2D(memory, pitch, numbers, 16, 16, 2, cudaMemcpyHostToDevice);
    cudaBindTexture2D(0, plane, memory, 4, 2, pitch);
    read_plane<<<1, COUNT>>>(out);
    show("pitched");
    cudaArray *array;
    cudaMallocArray(&array, &plane.channelDesc, 4, 2, cudaArraySurfaceLoadStore);
    cudaMemcpyToArray(array, 0, 0, numbers, sizeof numbers, cudaMemcpyHostToDevice);
    cudaBindSurfaceToArray(canvas, array);
    paint<<<1, 4>>>();
    cudaBindTextureToArray(plane, array);
    read_plane<<<1, COUNT>>>(out);
    show("painted");
}

int main()
{
    linear_memory();
    arrays();
    planes();
    cudaThreadExit();
    linear_memory();
}
