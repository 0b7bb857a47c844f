// suld, sust, sured and suq in the forms that CUDA C++ has no name for.
#include <cstdio>
#include <vector>

enum { WIDTH = 8, THREADS = 32 };

// An instruction may write R, and read the object S; the coordinates X, which counts texels, B, which counts four bytes
// for each, Y and Z; and the values V0 to V3, or Q of 64 bits.
#define R "{%0, %1, %2, %3}"
#define S "%4"
#define X "%5"
#define B "%6"
#define Y "%7"
#define Z "%8"
#define V0 "%9"
#define V4 "{%9, %10, %11, %12}"
#define Q "%13"

#define INSTRUCTION(name, text)                                                                                        \
    __global__ void name(uint4 *results, cudaSurfaceObject_t object, bool has_reals)                                   \
    {                                                                                                                  \
        int t = threadIdx.x, x = t % 10 - 1, y = t / 10;                                                               \
        unsigned v[4];                                                                                                 \
        for (int i = 0; i < 4; i++)                                                                                    \
            v[i] = has_reals ? __float_as_uint((t * 4 + i - 40) * 0.0173f) : (t * 4 + i + 1) * 0x9e3779b1 >> t;        \
        uint4 &r = results[t];                                                                                         \
        asm volatile(text                                                                                              \
                     : "+r"(r.x), "+r"(r.y), "+r"(r.z), "+r"(r.w)                                                      \
                     : "l"(object), "r"(x), "r"(4 * x), "r"(y), "r"(t % 2), "r"(v[0]), "r"(v[1]), "r"(v[2]),           \
                       "r"(v[3]), "l"((t + 1) * 0x9e3779b97f4a7c15)                                                    \
                     : "memory");                                                                                      \
    }

INSTRUCTION(load_bytes, "{ .reg .b16 a, b, c, d; suld.b.2d.cg.v4.b8.clamp {a, b, c, d}, [" S ", {" B ", " Y "}];"
                        "mov.b32 %0, {a, b}; mov.b32 %1, {c, d}; }")
INSTRUCTION(load_layer, "suld.b.a2d.b32.zero {%0}, [" S ", {" Z ", " B ", " Y ", " Y "}];")
INSTRUCTION(store_volume, "sust.b.3d.wt.b32.zero [" S ", {" B ", " Y ", " Z ", " Z "}], {" V0 "};")
INSTRUCTION(format_one, "sust.p.2d.b32.zero [" S ", {" X ", " Y "}], {" V0 "};")
INSTRUCTION(format_four, "sust.p.2d.v4.b32.zero [" S ", {" X ", " Y "}], " V4 ";")
INSTRUCTION(add, "sured.b.add.2d.u32.clamp [" S ", {" B ", " Y "}], " V0 ";")
INSTRUCTION(add_row, "sured.b.add.1d.s32.zero [" S ", {" B "}], " V0 ";")
INSTRUCTION(add_wide, "{ .reg .b32 b; shl.b32 b, " B ", 1; sured.b.add.2d.u64.zero [" S ", {b, " Y "}], " Q "; }")
INSTRUCTION(least, "sured.b.min.2d.s32.zero [" S ", {" B ", " Y "}], " V0 ";")
INSTRUCTION(most, "sured.b.max.3d.u32.zero [" S ", {" B ", " Y ", " Z ", " Z "}], " V0 ";")
INSTRUCTION(both, "sured.b.and.2d.b32.zero [" S ", {" B ", " Y "}], " V0 ";")
INSTRUCTION(either, "sured.p.or.2d.b32.zero [" S ", {" X ", " Y "}], " V0 ";")
INSTRUCTION(least_texel, "sured.p.min.2d.b32.zero [" S ", {" X ", " Y "}], " V0 ";")
INSTRUCTION(sizes, "suq.width.b32 %0, [" S "]; suq.height.b32 %1, [" S "]; suq.depth.b32 %2, [" S "];")

static void show(const std::vector<unsigned> &words)
{
    unsigned hash = 0;
    for (unsigned word : words)
        hash = (hash ^ hash >> 15 ^ word) * 0x9e3779b1 + 1;
    printf(" %08x", hash);
}

static void run(const char *name, void (*kernel)(uint4 *, cudaSurfaceObject_t, bool), cudaChannelFormatDesc format,
                cudaExtent extent, unsigned flags = 0)
{
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags | cudaArraySurfaceLoadStore);
    cudaMemcpy3DParms copy = {};
    copy.extent = {extent.width, extent.height + !extent.height, extent.depth + !extent.depth};
    size_t row = extent.width * (format.x + format.y + format.z + format.w) / 8;
    std::vector<unsigned> texels(row * copy.extent.height * copy.extent.depth / 4), results(4 * THREADS);
    for (size_t i = 0; i < texels.size(); i++)
        texels[i] = (i + 1) * 0x85ebca6b;
    cudaPitchedPtr host = {texels.data(), row, copy.extent.width, copy.extent.height};
    copy.srcPtr = host, copy.dstArray = resource.res.array.array, copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);

    cudaSurfaceObject_t object;
    cudaCreateSurfaceObject(&object, &resource);
    uint4 *found;
    cudaMalloc(&found, THREADS * sizeof *found);
    cudaMemset(found, 0, THREADS * sizeof *found);
    kernel<<<1, THREADS>>>(found, object, format.f == cudaChannelFormatKindFloat);
    printf("%s: %s", name, cudaGetErrorName(cudaGetLastError()));
    cudaMemcpy(results.data(), found, THREADS * sizeof *found, cudaMemcpyDeviceToHost);
    copy = {.srcArray = resource.res.array.array, .dstPtr = host, .extent = copy.extent, .kind = cudaMemcpyDeviceToHost};
    printf(" %s", cudaGetErrorName(cudaMemcpy3D(&copy)));
    show(results), show(texels);
    printf("\n");
    cudaDestroySurfaceObject(object);
    cudaFreeArray(resource.res.array.array);
    cudaFree(found);
}

#define RUN(kernel, format, ...) run(#kernel " of " #format " " #__VA_ARGS__, kernel, format, __VA_ARGS__)

int main()
{
    const cudaExtent row = {WIDTH, 0, 0}, picture = {WIDTH, 3, 0}, stack = {WIDTH, 3, 2};
    const auto word = cudaCreateChannelDesc<unsigned>(), integer = cudaCreateChannelDesc<int>();
    const auto words2 = cudaCreateChannelDesc<uint2>(), bytes = cudaCreateChannelDesc<uchar4>();
    const auto shorts = cudaCreateChannelDesc<short2>(), floats = cudaCreateChannelDesc<float4>();
    const auto halves = cudaCreateChannelDescHalf4();
    RUN(load_bytes, word, picture), RUN(load_layer, word, stack, cudaArrayLayered), RUN(store_volume, word, stack);
    RUN(format_one, word, picture), RUN(format_one, bytes, picture), RUN(format_one, floats, picture);
    RUN(format_four, bytes, picture), RUN(format_four, shorts, picture), RUN(format_four, floats, picture);
    RUN(format_four, halves, picture);
    RUN(add, word, picture), RUN(add_row, integer, row), RUN(add_wide, words2, picture), RUN(least, word, picture);
    RUN(most, word, stack), RUN(both, word, picture), RUN(either, word, picture);
    RUN(least_texel, word, picture), RUN(least_texel, integer, picture);
    RUN(sizes, word, row), RUN(sizes, floats, picture), RUN(sizes, bytes, stack);
    RUN(sizes, word, stack, cudaArrayLayered);
}
