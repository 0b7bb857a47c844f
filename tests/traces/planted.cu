// Seven launches, in which one fault can be planted.
#include "plant.h"

#include <cstdio>
#include <signal.h>
#include <unistd.h>

enum { ELEMENT = 1, NUDGE, NOT_STORED, TILE, ORDER, LOST_TERM, FIELD, COUNTER, NAN_BITS, TRAP };

enum { COUNT = 1000, WIDTH = 48, HEIGHT = 32 };

struct Particle {
    char tag;
    float mass;
    double position;
};

struct Step {
    char mode;
    double size;
};

__global__ void scale(const float *in, float *out, float factor, const int *plant)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (is(plant, TRAP))
        __trap();
    if (i >= COUNT || (is(plant, NOT_STORED) && i == 17))
        return;
    float value = in[i] * factor;
    if (is(plant, ELEMENT) && i == 17)
        value += 1;
    if (is(plant, NUDGE) && i % 100 == 50)
        value = __int_as_float(__float_as_int(value) + (i == 350 ? 3 : 1));
    if (i == 999)
        value = __int_as_float(is(plant, NAN_BITS) ? 0x7fc00001 : 0x7fffffff);
    out[i] = value; // store: scale
}

extern "C" __global__ void paint(int *image, int width, int height, const int *plant)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    bool wrong = is(plant, TILE) && blockIdx.x == 1 && blockIdx.y == 1;
    image[y * width + x] = 1000000000 + x * height + y + wrong; // store: paint
}

// One thread adds terms that cancel, so their order shows.
__global__ void total(float *sum, const int *plant)
{
    for (int step = 0; step < COUNT; step++) {
        int i = is(plant, ORDER) ? COUNT - 1 - step : step;
        float term = i == 0 ? 1e6f : i == 300 ? -1e6f : 0.01f * (i % 7);
        if (!is(plant, LOST_TERM) || i != 300)
            atomicAdd(sum, term); // store: total
    }
}

__global__ void enlist(int *list, int *length, const int *plant)
{
    for (int step = 0; step < 50; step++)
        list[atomicAdd(length, 1)] = is(plant, COUNTER) ? 49 - step : step; // store: enlist
}

static __global__ void advance(Particle *particles, Step step, const int *plant)
{
    Particle particle = particles[threadIdx.x];
    particle.position += step.size * particle.mass * step.mode;
    if (is(plant, FIELD) && threadIdx.x == 3)
        particle.position = -1;
    particles[threadIdx.x] = particle; // store: advance
}

template <class T> __global__ void twice(T *values)
{
    values[blockIdx.x * blockDim.x + threadIdx.x] *= 2;
}

int main()
{
    const int *plant = plant_one_of(
        {"element", "nudge", "not-stored", "tile", "order", "lost-term", "field", "counter", "nan-bits", "trap"});
    static float input[COUNT];
    for (int i = 0; i < COUNT; i++)
        input[i] = i + 0.5f;
    input[40] += planted("input");

    float *in, *out, *sum;
    int *image, *list;
    Particle *particles;
    cudaMalloc(&in, sizeof input + 4 * planted("size")); // allocation: in
    cudaMalloc(&out, sizeof input);                      // allocation: out
    cudaMalloc(&sum, sizeof *sum);
    cudaMalloc(&image, WIDTH * HEIGHT * sizeof *image);
    cudaMalloc(&list, 51 * sizeof *list);
    cudaMalloc(&particles, 8 * sizeof *particles);
    cudaMemset(sum, 0, sizeof *sum);
    cudaMemset(list, 0, sizeof *list);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);

    Particle host[8];
    Step step;
    int garbage = planted("padding") || planted("field") ? 0x5a : 0;
    memset(host, garbage, sizeof host);
    memset(&step, garbage, sizeof step);
    for (int i = 0; i < 8; i++) {
        host[i].tag = 'a';
        host[i].mass = i;
        host[i].position = 0.25;
    }
    step.mode = 1;
    step.size = planted("member") ? 0.75 : 0.5;
    cudaMemcpy(particles, host, sizeof host, cudaMemcpyHostToDevice);

    scale<<<4, 256>>>(in, out, planted("argument") ? 3 : 2, plant);
    if (!planted("skip"))
        twice<<<10, 100>>>(out);
    if (planted("kill"))
        kill(getpid(), SIGKILL);
    paint<<<dim3(WIDTH / 16, HEIGHT / 16), dim3(16, 16)>>>(image, WIDTH, HEIGHT, plant);
    total<<<1, 1>>>(sum, plant);
    enlist<<<1, 1>>>(list + 1, list, plant);
    advance<<<1, 8>>>(particles, step, plant);
    for (int i = planted("early"); i < 1 + planted("extra"); i++)
        twice<<<planted("geometry") ? 5 : 10, 100>>>(out);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
