// Tells kernels which fault the environment variable PLANT plants, so that one build serves for both runs. The number
// lies far from the pointer that they get, where no trace follows.
#include <cstdlib>
#include <cstring>
#include <initializer_list>

enum { PLANT_DISTANCE = 16 << 20 };

static bool planted(const char *name)
{
    return getenv("PLANT") && strcmp(getenv("PLANT"), name) == 0;
}

// The names count from 1.
static const int *plant_one_of(std::initializer_list<const char *> names)
{
    int number = 0, count = 0, *place;
    for (const char *name : names)
        number += ++count * planted(name);
    cudaMalloc(&place, sizeof number);
    cudaMemcpy(place, &number, sizeof number, cudaMemcpyHostToDevice);
    return place + PLANT_DISTANCE;
}

static __device__ bool is(const int *plant, int number)
{
    return plant[-PLANT_DISTANCE] == number;
}
