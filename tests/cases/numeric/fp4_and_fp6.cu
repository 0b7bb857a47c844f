// Every conversion of the 4-bit and 6-bit formats, from every half and from values beside each tie, as checksums.
#include <cstdio>
#include <cstring>
#include <cuda_fp4.h>

enum { RAW_TO, RAW_FROM, ONE_TO, ONE_FROM, INTEGERS, TWO, FOUR, KINDS };

struct Sums {
    unsigned of[KINDS];
    __host__ __device__ void add(int kind, unsigned long long bits) { of[kind] = (of[kind] ^ unsigned(bits ^ bits >> 32)) * 16777619 + 1; }
    template <class T> __host__ __device__ void add_bits(int kind, T value) {
        unsigned long long bits = 0;
        memcpy(&bits, &value, sizeof value);
        add(kind, bits);
    }
};

template <class T, class Bits> __host__ __device__ T from_bits(Bits bits) {
    T value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#define FORMAT(Name, fp, format, kind)                                                                         \
    struct Name {                                                                                              \
        using One = __nv_##fp##_##format;                                                                      \
        using Two = __nv_##fp##x2_##format;                                                                    \
        using Four = __nv_##fp##x4_##format;                                                                   \
        __host__ __device__ static void raw(Sums &sums, unsigned short bits, float f, double d) {              \
            const unsigned short other = bits * 77;                                                            \
            for (int i = 0; i < 2; i++) {                                                                      \
                const cudaRoundMode mode = i ? cudaRoundZero : cudaRoundNearest;                               \
                sums.add(RAW_TO, __nv_cvt_float_to_##fp(f, kind, mode));                                       \
                sums.add(RAW_TO, __nv_cvt_double_to_##fp(d, kind, mode));                                      \
                sums.add(RAW_TO, __nv_cvt_halfraw_to_##fp(__half_raw{bits}, kind, mode));                      \
                sums.add(RAW_TO, __nv_cvt_bfloat16raw_to_##fp(__nv_bfloat16_raw{bits}, kind, mode));           \
                sums.add(RAW_TO, __nv_cvt_float2_to_##fp##x2(make_float2(f, -f / 2), kind, mode));             \
                sums.add(RAW_TO, __nv_cvt_double2_to_##fp##x2(make_double2(d, -d / 2), kind, mode));           \
                sums.add(RAW_TO, __nv_cvt_halfraw2_to_##fp##x2(__half2_raw{bits, other}, kind, mode));         \
                sums.add(RAW_TO, __nv_cvt_bfloat16raw2_to_##fp##x2(__nv_bfloat162_raw{bits, other}, kind, mode)); \
            }                                                                                                  \
            sums.add_bits(RAW_FROM, __nv_cvt_##fp##_to_halfraw(bits, kind));                                   \
            sums.add_bits(RAW_FROM, __nv_cvt_##fp##x2_to_halfraw2(bits, kind));                                \
        }                                                                                                      \
    };
FORMAT(E2M1, fp4, e2m1, __NV_E2M1)
FORMAT(E2M3, fp6, e2m3, __NV_E2M3)
FORMAT(E3M2, fp6, e3m2, __NV_E3M2)

template <class Format> __host__ __device__ Sums convert(unsigned first) {
    using One = typename Format::One;
    using Two = typename Format::Two;
    using Four = typename Format::Four;
    Sums sums = {};
    for (unsigned i = first; i < 65536; i += 32) {
        const unsigned short bits = i;
        const __half h = __half_raw{bits};
        const __nv_bfloat16 b = __nv_bfloat16_raw{bits};
        const float f = from_bits<float>(((i >> 2) << 18) + i % 3 - 1);
        const double d = from_bits<double>(((i % 2ull) << 63) + ((0x3f8000ull + (i >> 1 & 1023) * 64) << 40) + i % 3 - 1);
        Format::raw(sums, bits, f, i % 1001 ? d : double(f));
        sums.add(ONE_TO, One(h).__x | One(b).__x << 8 | One(f).__x << 16 | One(d).__x << 24);
        sums.add(INTEGERS, One(int(i % 80) - 40).__x | One(i).__x << 8 | One(short(i)).__x << 16 | One(-3ll * i).__x << 24);
        One one;
        one.__x = i % 64;
        sums.add_bits(ONE_FROM, float(one));
        sums.add_bits(ONE_FROM, double(one));
        sums.add_bits(ONE_FROM, __half_raw(__half(one)));
        sums.add_bits(ONE_FROM, __nv_bfloat16_raw(__nv_bfloat16(one)));
        sums.add(INTEGERS, int(one) + 100 * unsigned(one) + 10000ll * (signed char)one + 1000000 * bool(one));
        sums.add(TWO, Two(make_float2(f, 1)).__x + 3 * Two(make_double2(-2, d)).__x + 5 * Two(__half2(h, __half(3))).__x);
        Two two;
        two.__x = i;
        sums.add_bits(TWO, float2(two));
        sums.add_bits(TWO, __half2_raw(__half2(two)));
        sums.add(FOUR, Four(make_float4(f, 1, -2, 6)).__x + 3u * Four(__half2(__half(1), h), __half2(h, __half(-3))).__x);
        Four four;
        four.__x = i * 0x10003;
        const float4 wide = float4(four);
        sums.add_bits(FOUR, make_float2(wide.x, wide.y));
        sums.add_bits(FOUR, make_float2(wide.z, wide.w));
    }
    return sums;
}

template <class Format> __global__ void on_device(Sums *sums) { sums[threadIdx.x] = convert<Format>(threadIdx.x); }

static void show(const char *name, const char *side, const Sums *sums) {
    printf("%s on the %s:", name, side);
    for (int kind = 0; kind < KINDS; kind++) {
        unsigned total = 0;
        for (int lane = 0; lane < 32; lane++) total = total * 31 + sums[lane].of[kind];
        printf(" %08x", total);
    }
    puts("");
}

template <class Format> void run(const char *name, Sums *sums) {
    printf("%s: %zu %zu %zu bytes\n", name, sizeof(typename Format::One), sizeof(typename Format::Two), sizeof(typename Format::Four));
    for (int lane = 0; lane < 32; lane++) sums[lane] = convert<Format>(lane);
    show(name, "host", sums);
    on_device<Format><<<1, 32>>>(sums);
    cudaDeviceSynchronize();
    show(name, "device", sums);
}

int main() {
    Sums *sums;
    cudaMallocManaged(&sums, 32 * sizeof *sums);
    run<E2M1>("e2m1", sums);
    run<E2M3>("e2m3", sums);
    run<E3M2>("e3m2", sums);
    cudaFree(sums);
}
