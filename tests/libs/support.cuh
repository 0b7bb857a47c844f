/* support.cuh: arrays that the host and the libraries share, and checks that end the program at the first fault. */
#pragma once

#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>

#define REQUIRE(condition) require(condition, #condition, __LINE__)
#define SUCCEEDS(call) require((call) == 0 && cudaDeviceSynchronize() == cudaSuccess, #call, __LINE__)

using Complex = std::complex<double>;

inline void require(bool holds, const char *text, int line)
{
    if (holds)
        return;
    fprintf(stderr, "line %d: %s\n", line, text);
    exit(1);
}

inline bool near(Complex got, Complex wanted, double tolerance = 1e-9)
{
    return std::abs(got - wanted) <= tolerance * (1 + std::abs(wanted));
}

/* Small whole numbers, which every type holds exactly. */
template <class T> struct Array {
    T *data;
    explicit Array(int count = 256)
    {
        cudaMallocManaged(&data, count * sizeof(T));
        for (int i = 0; i < count; i++)
            data[i] = T(float(rand() % 9 - 4));
    }
    ~Array()
    {
        cudaFree(data);
    }
    operator T *() const
    {
        return data;
    }
};
