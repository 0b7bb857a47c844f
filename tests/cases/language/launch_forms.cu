// A launch resolves overloads, deduces templates and converts arguments as any call does, however its kernel is named.
// flags: --extended-lambda
#include <cstdio>
#include <type_traits>

struct Pair {
    char tag;
    double value;
};

struct Converts {
    operator long() const
    {
        return 77;
    }
};

template <class T, int N> struct Box {
    T items[N];
};

__global__ void show(int value)
{
    printf("int %d\n", value);
}

__global__ void show(const float value, Pair pair = {'d', 0.5})
{
    printf("float %g, pair %c %g\n", value, pair.tag, pair.value);
}

__global__ void sum(long sum, const int *, char, unsigned short extra[], Pair, double = 1)
{
    printf("sum %ld %d\n", sum, extra == nullptr);
}

template <class T, int N, class = void, typename std::enable_if<(N > 1), int>::type = 0>
__global__ void __launch_bounds__(N * 16) boxed(Box<T, N> box, int (*)(int, int))
{
    printf("box of %d, last %d\n", N, int(box.items[N - 1]));
}

template <class... Values> __global__ void count(Values... values)
{
    int all[] = {0, int(values)...};
    printf("%d values, last %d\n", int(sizeof...(values)), all[sizeof...(values)]);
}

template <class T> __global__ void special(T)
{
    printf("general\n");
}

template <> __global__ void special<bool>(bool flag)
{
    printf("special %d\n", flag);
}

template <class Function> __global__ void apply(Function function)
{
    printf("applied %d\n", function(threadIdx.x + 20));
}

namespace outer {
namespace inner {
__global__ void declared_first(int);
}
namespace {
static void __global__ hidden(void)
{
    printf("hidden, %u blocks\n", gridDim.x * (blockIdx.x == 0));
}
} // namespace
} // namespace outer

__global__ void outer::inner::declared_first(int value)
{
    printf("defined outside %d\n", value);
}

extern "C" __global__ void plain(int value)
{
    printf("plain %d\n", value);
}

static int launch_and_give(int value)
{
    plain<<<1, 1>>>(value);
    return value + 1;
}

struct Early {
    Early()
    {
        special<<<1, 1>>>(true);
    }
} early;

#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)

int main()
{
    dim3 blockDim(1), gridDim(1);
    show<<<gridDim, blockDim>>>('a');
    show<<<1, 1>>>(1.5f);
    show<<<1, 1, 0, 0>>>(2, {'e', 2.5});
    sum<<<1, 1>>>(Converts(), 0, 1, NULL, {});
    boxed<<<1, 1>>>(Box<short, 3>{{1, 2, 3}}, nullptr);
    count<<<1, 1>>>();
    count<<<std::integral_constant<int, 1>::value, 4 >> 2>>>(1, 2.5, 'c');
    special<char><<<1, 1>>>(1);
    int offset = 3;
    apply<<<1, 1>>>([=] __device__(int x) { return x + offset; });
    if (offset)
        ::outer::hidden<<<1, 1>>>();
    else
        outer::inner::declared_first<<<1, 1>>>(0);
    offset ? outer::inner::declared_first<<<1, 1>>>(4) : plain<<<1, 1>>>(0);
    void (*table[])(int) = {plain, show};
    for (int i = 0; i < 2; i++)
        (*table[i])<<<1, 1>>>(launch_and_give(10 * i));
    LAUNCH(table[1], 5);
    void *arguments[] = {&offset};
    cudaLaunchKernel(reinterpret_cast<void *>(count<int>), gridDim, blockDim, arguments);
    boxed<<<1, 33>>>(Box<int, 2>{}, nullptr);
    cudaDeviceSynchronize();
    printf("beyond its bounds: %d\n", cudaGetLastError() != cudaSuccess);
}
