// tex, tld4 and txq in the forms that CUDA C++ has no name for.
#include "../texture/parts/sampling.h"

// An instruction writes D. It may read the object T; real coordinates X, Y and Z; whole ones I, J and K; a layer L; a
// level M or its real twin N; and offsets U, V and W.
#define D "{%0, %1, %2, %3}"
#define T "%4"
#define X "%5"
#define Y "%6"
#define Z "%7"
#define N "%8"
#define I "%9"
#define J "%10"
#define K "%11"
#define L "%12"
#define M "%12"
#define U "%13"
#define V "%14"
#define W "%15"

struct operands {
    float real[4];
    int whole[4], offsets[3];
    unsigned results[4];
};

static void run(const char *name, void (*kernel)(operands *, cudaTextureObject_t), cudaTextureObject_t object,
                float low, float high)
{
    enum { COUNT = 128 };
    static operands *all;
    if (!all)
        cudaMallocManaged(&all, COUNT * sizeof *all);
    for (operands *o = all; o < all + COUNT; o++)
        *o = {{random_between(low, high), random_between(low, high), random_between(low, high), random_between(0, 3)},
              {int(random_bits() % 12) - 2, int(random_bits() % 9) - 2, int(random_bits() % 7) - 1,
               int(random_bits() % 4)},
              {int(random_bits() % 16) - 8, int(random_bits() % 7) - 3, int(random_bits() % 5) - 2}};
    kernel<<<1, COUNT>>>(all, object);
    cudaError_t error = cudaDeviceSynchronize();
    unsigned hash = 0;
    for (int i = 0; i < COUNT && !error; i++)
        for (unsigned word : all[i].results)
            hash = (hash ^ hash >> 15 ^ word) * 0x9e3779b1 + 1;
    printf("%s: %s %08x\n", name, cudaGetErrorName(error), hash);
}

template <class Instruction> __global__ void apply(operands *all, cudaTextureObject_t object)
{
    Instruction::apply(all[threadIdx.x], object);
}

#define INSTRUCTION(name, text)                                                                                        \
    struct name {                                                                                                      \
        static __device__ void apply(operands &o, cudaTextureObject_t object)                                          \
        {                                                                                                              \
            asm(text                                                                                                   \
                : "+r"(o.results[0]), "+r"(o.results[1]), "+r"(o.results[2]), "+r"(o.results[3])                       \
                : "l"(object), "f"(o.real[0]), "f"(o.real[1]), "f"(o.real[2]), "f"(o.real[3]), "r"(o.whole[0]),        \
                  "r"(o.whole[1]), "r"(o.whole[2]), "r"(o.whole[3]), "r"(o.offsets[0]), "r"(o.offsets[1]),             \
                  "r"(o.offsets[2]));                                                                                  \
        }                                                                                                              \
    };

INSTRUCTION(whole_1d, "tex.1d.v4.f32.s32 " D ", [" T ", {" I "}];")
INSTRUCTION(whole_2d, "tex.2d.v4.f32.s32 " D ", [" T ", {" I ", " J "}];")
INSTRUCTION(whole_3d, "tex.3d.v4.f32.s32 " D ", [" T ", {" I ", " J ", " K ", " K "}];")
INSTRUCTION(whole_a1d, "tex.a1d.v4.f32.s32 " D ", [" T ", {" L ", " I "}];")
INSTRUCTION(whole_a2d, "tex.a2d.v4.f32.s32 " D ", [" T ", {" L ", " I ", " J ", " J "}];")
INSTRUCTION(whole_level, "tex.level.2d.v4.f32.s32 " D ", [" T ", {" I ", " J "}], " M ";")
INSTRUCTION(whole_offset, "tex.2d.v4.f32.s32 " D ", [" T ", {" I ", " J "}], {" U ", " V "};")
INSTRUCTION(base_2d, "tex.base.2d.v4.f32.f32 " D ", [" T ", {" X ", " Y "}];")
INSTRUCTION(offset_1d, "tex.1d.v4.f32.f32 " D ", [" T ", {" X "}], {" U "};")
INSTRUCTION(offset_2d, "tex.2d.v4.f32.f32 " D ", [" T ", {" X ", " Y "}], {" U ", " V "};")
INSTRUCTION(offset_3d, "tex.3d.v4.f32.f32 " D ", [" T ", {" X ", " Y ", " Z ", " Z "}], {" U ", " V ", " W ", " W "};")
INSTRUCTION(offset_a2d, "tex.a2d.v4.f32.f32 " D ", [" T ", {" L ", " X ", " Y ", " Y "}], {" U ", " V "};")
INSTRUCTION(offset_level, "tex.level.2d.v4.f32.f32 " D ", [" T ", {" X ", " Y "}], " N ", {" U ", " V "};")
INSTRUCTION(pairs, "tex.2d.v2.f16x2.f32 {%0, %1}, [" T ", {" X ", " Y "}];")
INSTRUCTION(singles, "{ .reg .b16 a, b, c, d; tex.2d.v4.f16.f32 {a, b, c, d}, [" T ", {" X ", " Y "}];"
                     "mov.b32 %0, {a, b}; mov.b32 %1, {c, d}; }")
INSTRUCTION(resident, "{ .reg .pred p; tex.2d.v4.u32.f32 " D "|p, [" T ", {" X ", " Y "}]; selp.b32 %3, 7, 9, p; }")
INSTRUCTION(gather_2d, "tld4.g.2d.v4.f32.f32 " D ", [" T ", {" X ", " Y "}];")
INSTRUCTION(gather_offset, "tld4.r.2d.v4.f32.f32 " D ", [" T ", {" X ", " Y "}], {" U ", " V "};")
INSTRUCTION(gather_a2d, "tld4.b.a2d.v4.f32.f32 " D ", [" T ", {" L ", " X ", " Y ", " Y "}];")
INSTRUCTION(gather_cube, "tld4.a.cube.v4.f32.f32 " D ", [" T ", {" X ", " Y ", " Z ", " Z "}];")
INSTRUCTION(gather_acube, "tld4.r.acube.v4.f32.f32 " D ", [" T ", {" L ", " X ", " Y ", " Z "}];")
INSTRUCTION(sizes, "txq.width.b32 %0, [" T "]; txq.height.b32 %1, [" T "]; txq.depth.b32 %2, [" T "];")
INSTRUCTION(level_sizes, "txq.level.width.b32 %0, [" T "], " M "; txq.level.height.b32 %1, [" T "], " M ";"
                         "txq.level.depth.b32 %2, [" T "], " M ";")
INSTRUCTION(counts, "txq.array_size.b32 %0, [" T "]; txq.num_mipmap_levels.b32 %1, [" T "];"
                    "txq.num_samples.b32 %2, [" T "];")

static cudaTextureObject_t make(const cudaResourceDesc &resource, const format &type, int mode, int filter,
                                bool normalized, bool seamless = false)
{
    cudaTextureDesc sampling = sampling_of(type, mode, filter, normalized);
    sampling.maxMipmapLevelClamp = 9;
    sampling.seamlessCubemap = seamless;
    cudaTextureObject_t object = 0;
    cudaCreateTextureObject(&object, &resource, &sampling, nullptr);
    return object;
}

#define RUN(instruction, object) run(#instruction " of " #object, apply<instruction>, object, -2, 10)
#define RUN_NORMALIZED(instruction, object) run(#instruction " of " #object, apply<instruction>, object, -1.5f, 1.5f)

int main()
{
    enum { WRAP, CLAMP, MIRROR, BORDER };
    enum { POINT, LINEAR };
    cudaResourceDesc picture = random_resource(floats, {8, 5, 0});
    cudaResourceDesc cube = random_resource(floats, {4, 4, 6}, cudaArrayCubemap);
    cudaTextureObject_t clamped = make(picture, floats, CLAMP, POINT, false);
    cudaTextureObject_t bordered = make(picture, floats, BORDER, LINEAR, false);
    cudaTextureObject_t blended = make(picture, floats, CLAMP, LINEAR, false);
    cudaTextureObject_t wrapped = make(picture, floats, WRAP, LINEAR, true);
    cudaTextureObject_t mirrored = make(picture, floats, MIRROR, POINT, true);
    cudaTextureObject_t narrow = make(random_resource(halves, {8, 5, 0}), halves, CLAMP, LINEAR, false);
    cudaTextureObject_t units = make(random_resource(bytes, {8, 5, 0}), bytes, CLAMP, POINT, false);
    cudaTextureObject_t row = make(random_resource(floats, {7, 0, 0}), floats, CLAMP, LINEAR, false);
    cudaTextureObject_t volume = make(random_resource(floats, {8, 5, 4}), floats, CLAMP, LINEAR, false);
    cudaTextureObject_t rows = make(random_resource(floats, {7, 0, 3}, cudaArrayLayered), floats, CLAMP, POINT, false);
    cudaTextureObject_t layers = make(random_resource(floats, {8, 5, 3}, cudaArrayLayered), floats, CLAMP, POINT, false);
    cudaTextureObject_t levels = make(random_resource(floats, {8, 6, 0}, 0, 3), floats, WRAP, LINEAR, true);
    cudaTextureObject_t faces = make(cube, floats, CLAMP, LINEAR, true);
    cudaTextureObject_t cubes =
        make(random_resource(floats, {4, 4, 18}, cudaArrayCubemap | cudaArrayLayered), floats, CLAMP, LINEAR, true);
    cudaResourceDesc memory = {cudaResourceTypeLinear};
    memory.res.linear = {nullptr, cudaCreateChannelDesc<float2>(), 6 * sizeof(float2)};
    cudaMalloc(&memory.res.linear.devPtr, memory.res.linear.sizeInBytes);
    cudaMemset(memory.res.linear.devPtr, 0x41, memory.res.linear.sizeInBytes);
    cudaTextureObject_t linear = make(memory, floats, CLAMP, POINT, false);

    RUN(whole_1d, row), RUN(whole_1d, linear);
    RUN(whole_2d, clamped), RUN(whole_2d, bordered), RUN(whole_2d, wrapped), RUN(whole_2d, units);
    RUN(whole_3d, volume), RUN(whole_a1d, rows), RUN(whole_a2d, layers);
    RUN(whole_level, levels), RUN(whole_offset, clamped);
    RUN_NORMALIZED(base_2d, levels);
    RUN(offset_1d, row), RUN(offset_2d, clamped), RUN(offset_2d, bordered), RUN(offset_2d, blended);
    RUN_NORMALIZED(offset_2d, wrapped), RUN_NORMALIZED(offset_2d, mirrored), RUN_NORMALIZED(offset_level, levels);
    RUN(offset_3d, volume), RUN(offset_a2d, layers);
    RUN(pairs, clamped), RUN(pairs, blended), RUN(pairs, narrow), RUN(pairs, units), RUN(singles, narrow);
    RUN(resident, clamped);
    RUN(gather_2d, bordered), RUN(gather_offset, clamped), RUN(gather_a2d, layers);
    RUN_NORMALIZED(gather_cube, faces), RUN_NORMALIZED(gather_acube, cubes);
#define QUERY(object) RUN(sizes, object), RUN(counts, object)
    QUERY(linear), QUERY(row), QUERY(clamped), QUERY(volume), QUERY(rows), QUERY(layers), QUERY(levels), QUERY(faces);
    QUERY(cubes), RUN(level_sizes, levels);
}
