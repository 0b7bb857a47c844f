// Evaluates each of a case's EXPRESSIONS on edge values and scattered ones, and prints a hash of the results' bits.
// A case may define PROLOGUE, for variables of its own. -DSHOW_ALL prints every result, to find the one that differs.
#include <cmath>
#include <cstdio>
#include <cstring>
#include <vector>

#ifndef PROLOGUE
#define PROLOGUE
#endif

constexpr int EDGES = 40, COUNT = 2560;

struct Operands {
    double x, y, z;
    float a, b, c;
    unsigned u, v, w;
    long long wide;
};

template <class T> __device__ unsigned long long bits(T value)
{
    unsigned long long pattern = 0;
    memcpy(&pattern, &value, sizeof value);
    return pattern;
}

// The NaNs that float and double arithmetic make are not promised to the bit.
template <class T> __device__ T any_nan(T value)
{
    return value != value ? T(12345) : value;
}

__global__ void evaluate(const Operands *in, unsigned long long *out)
{
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    [[maybe_unused]] double x = in[t].x, y = in[t].y, z = in[t].z;
    [[maybe_unused]] float a = in[t].a, b = in[t].b, c = in[t].c;
    [[maybe_unused]] unsigned u = in[t].u, v = in[t].v, w = in[t].w;
    [[maybe_unused]] long long wide = in[t].wide;
    PROLOGUE
    out += t;
#define X(...) *out = bits(__VA_ARGS__), out += COUNT;
    EXPRESSIONS
#undef X
}

static unsigned long long noise()
{
    static unsigned long long state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return state ^ state >> 32;
}

// Of any length, so that exact results and ties are common.
static long long scattered_integer()
{
    long long value = noise();
    value >>= noise() % 2 ? noise() % 64 : 0;
    return value & -1ULL << (noise() % 2 ? noise() % 60 : 0);
}

static double scattered_real(int range)
{
    double fraction = static_cast<long long>(noise()) >> (10 + noise() % 50) | 1;
    int exponent = static_cast<int>(noise() % (2 * range)) - range;
    return ldexp(fraction, exponent - ilogb(fraction));
}

static std::vector<Operands> operands()
{
    const double reals[EDGES] = {0, -0.0, 1, -1, 0.5, -1.5, 2.5, 0.1, -3, 127.5, -129, 255.5, 464, 480, 61440, 65504,
        -65520, 32767.5, 0x1p-10, 0x1.8p-17, 0x1p-25, -0x1.8p-24, 0x1p31, -0x1.00000002p31, 0x1p32, 0x1p63, 0x1p64,
        0x1p-126, 0x1.8p-127, -0x1p-149, 0x1.8p-134, 0x1.fffffep127, -0x1.ffffffp127, 0x1p-1022, -0x1p-1074,
        0x1.fffffffffffffp1023, INFINITY, -INFINITY, NAN, -NAN};
    const unsigned words[] = {0, 1, 31, 32, 33, 0x7fffffff, 0x80000000, 0xffffffff, 0x7f7f7f7f, 0x80808080,
                              0x7fff8000, 0x80007fff, 0x01ff807f};
    const int word_count = sizeof words / sizeof *words, ranges[] = {3, 16, 70, 150, 1020};
    std::vector<Operands> all(COUNT);
    for (int t = 0; t < COUNT; t++) {
        double r[3];
        unsigned n[3];
        const int edges[] = {t % EDGES, t / EDGES % EDGES, (t * 7 + t / EDGES) % EDGES};
        for (int k = 0; k < 3; k++) {
            r[k] = t < EDGES * EDGES ? reals[edges[k]] : scattered_real(ranges[t % 5]);
            n[k] = t < EDGES * word_count ? words[edges[k] % word_count] : noise();
        }
        all[t] = {r[0], r[1], r[2], float(r[0]), float(r[1]), float(r[2]), n[0], n[1], n[2], scattered_integer()};
    }
    return all;
}

static void show(const char *name, [[maybe_unused]] const Operands *in, const unsigned long long *results)
{
    unsigned long long hash = 0;
    for (int t = 0; t < COUNT; t++) {
        hash = (hash ^ hash >> 29 ^ results[t]) * 0x9e3779b97f4a7c15 + 1;
#ifdef SHOW_ALL
        printf("%s of %a %a %a, %x %x %x, %llx: %llx\n", name, in[t].x, in[t].y, in[t].z, in[t].u, in[t].v, in[t].w,
               in[t].wide, results[t]);
#endif
    }
    printf("%s: %016llx\n", name, hash);
}

int main()
{
#define X(...) #__VA_ARGS__,
    const std::vector<const char *> names = {EXPRESSIONS};
    std::vector<Operands> host = operands();
    std::vector<unsigned long long> results(names.size() * COUNT);
    Operands *in;
    unsigned long long *out;
    cudaMalloc(&in, COUNT * sizeof *in);
    cudaMalloc(&out, results.size() * sizeof *out);
    cudaMemcpy(in, host.data(), COUNT * sizeof *in, cudaMemcpyHostToDevice);
    evaluate<<<COUNT / 128, 128>>>(in, out);
    cudaError_t status = cudaMemcpy(results.data(), out, results.size() * sizeof *out, cudaMemcpyDeviceToHost);
    for (size_t i = 0; i < names.size(); i++)
        show(names[i], host.data(), &results[i * COUNT]);
    return status;
}
