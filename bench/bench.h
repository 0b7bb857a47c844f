// The host side of a benchmark, written once: it runs on CUDA, or on OpenCL with -DBENCH_OPENCL.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

// A back end supplies allocate, upload, download, clear, finish and LAUNCH.
#ifdef BENCH_OPENCL
#include "on_opencl.h"
#else
#include "on_cuda.h"
#endif

inline int blocks(int items, int per_block)
{
    return (items + per_block - 1) / per_block;
}

// Inputs are pure functions of their index, so a reference needs no copy of them.
inline unsigned scramble(unsigned i)
{
    unsigned long long z = (i + 1ull) * 0x9e3779b97f4a7c15ull;
    z = (z ^ z >> 29) * 0x9e3779b97f4a7c15ull;
    return z >> 32;
}

inline float noise(unsigned i)
{
    return (scramble(i) >> 8) * 0x1p-24f;
} // in [0, 1)

template <class F> auto table(int n, F value)
{
    std::vector<decltype(value(0))> values(n);
    for (int i = 0; i < n; i++)
        values[i] = value(i);
    return values;
}

template <class T> T *device_zeros(int n)
{
    void *array = allocate(n * sizeof(T));
    clear(array, n * sizeof(T));
    return static_cast<T *>(array);
}

template <class T> T *device_copy(const std::vector<T> &values)
{
    void *array = allocate(values.size() * sizeof(T));
    upload(array, values.data(), values.size() * sizeof(T));
    return static_cast<T *>(array);
}

// Print the best time of `work`. The first run, which may compile, and `reset` are not timed.
template <class Work, class Reset> void measure(Work work, Reset reset)
{
    using Clock = std::chrono::steady_clock;
    auto once = [&] {
        reset();
        finish();
        Clock::time_point start = Clock::now();
        work();
        finish();
        return std::chrono::duration<double>(Clock::now() - start).count();
    };
    double best = INFINITY, spent = 0;
    once();
    for (int runs = 0; runs < 3 || (runs < 50 && spent < 0.4); runs++) {
        double seconds = once();
        best = std::min(best, seconds);
        spent += seconds;
    }
    std::printf("best %.7f s\n", best);
}

template <class Work> void measure(Work work)
{
    measure(work, [] {});
}

// Exit with status 1 if more than `outliers` elements of a device array stray from want(i).
template <class T, class F>
void verify(const T *array, int n, F want, double relative = 0, double absolute = 0, int outliers = 0)
{
    std::vector<T> got(n);
    download(got.data(), array, n * sizeof(T));
    for (int i = 0; i < n; i++) {
        double expected = want(i);
        if (std::abs(got[i] - expected) <= relative * std::abs(expected) + absolute || outliers-- > 0)
            continue;
        std::fprintf(stderr, "WRONG RESULT: element %d is %.17g, not %.17g\n", i, double(got[i]), expected);
        std::exit(1);
    }
    std::printf("verified %d values\n", n);
}
