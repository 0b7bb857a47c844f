/* launch.h: the portable engine's kernels, and how they are launched.
 *
 * `k<<<g, b>>>(a)` becomes `(launch(g, b), k(a))`, so the compiler resolves overloads, deduces templates and converts
 * arguments as for any call. cushim-cc starts each kernel with a test: called by the host, it submits itself with the
 * arguments that it got; called for a thread, it runs its body. */
#ifndef CUSHIM_PORTABLE_LAUNCH_H
#define CUSHIM_PORTABLE_LAUNCH_H

#include <cuda_runtime_api.h>
#include <cushim/portable/threads.h>
#include <cushim/portable/variables.h>

#include <stdio.h>
#include <string.h>
#include <type_traits>
#include <typeinfo>

namespace cushim
{
namespace portable
{

/* A configuration, which is pending until the end of its expression. An argument may launch too, so they nest. */
class launch
{
  public:
    launch(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = nullptr)
        : grid_(grid), block_(block), shared_bytes_(shared_bytes), stream_(stream), outer_(pending())
    {
        pending() = this;
    }

    launch(const launch &) = delete;

    ~launch()
    {
        pending() = outer_;
    }

    static void submit(const void *handle, void **arguments, const char *name)
    {
        const launch *self = pending();
        if (!self) {
            fprintf(stderr, "cushim: error: the kernel %s was called without a configuration\n", name);
            abort();
        }
        self->call_(handle, self->grid_, self->block_, arguments, self->shared_bytes_, self->stream_);
    }

  private:
    static launch *&pending()
    {
        static __thread launch *innermost;
        return innermost;
    }

    dim3 grid_, block_;
    size_t shared_bytes_;
    cudaStream_t stream_;
    launch *outer_;
    /* Named here alone, so that a file without launches needs nothing of the runtime API. */
    cudaError_t (*call_)(const void *, dim3, dim3, void **, size_t, cudaStream_t) = cudaLaunchKernel;
};

constexpr size_t align_up(size_t offset, size_t alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

/* The parameters from `Offset` on, each at its natural alignment. */
template <size_t Offset, class... Parameters> struct parameters {
    static constexpr size_t bytes = Offset;

    static void describe(cushim_parameter *)
    {
    }

    template <class Function, class... Found> static CUSHIM_INLINE void call(Function function, char *, Found &...found)
    {
        function(found...);
    }
};

template <size_t Offset, class First, class... Others> struct parameters<Offset, First, Others...> {
    static constexpr size_t start = align_up(Offset, alignof(First));
    using rest = parameters<start + sizeof(First), Others...>;
    static constexpr size_t bytes = rest::bytes;

    static void describe(cushim_parameter *table)
    {
        *table = {start, sizeof(First)};
        rest::describe(table + 1);
    }

    template <class Function, class... Found>
    static CUSHIM_INLINE void call(Function function, char *values, Found &...found)
    {
        rest::call(function, values, found...,
                   *reinterpret_cast<typename std::remove_reference<First>::type *>(values + start));
    }
};

/* A local class's name is "Z", the encoding of its function, "E" and its own name. An extern "C" function's encoding is
 * a bare name. */
inline const char *name_of_enclosing_function(const char *class_name, const char *plain_name)
{
    const char *end = strrchr(class_name, 'E');
    char *after_digits;
    if (class_name[0] != 'Z' || !end || strtoul(class_name + 1, &after_digits, 10) + after_digits == end)
        return plain_name;
    size_t length = static_cast<size_t>(end - class_name);
    char *name = static_cast<char *>(calloc(length + 2, 1));
    if (!name)
        return plain_name;
    name[0] = '_';
    return static_cast<char *>(memcpy(name + 1, class_name, length)) - 1;
}

struct kernel_facts {
    const char *name, *source;
    uint32_t max_threads;
    bool polls;
};

/* `Self` is a class that cushim-cc defines inside the kernel, to tell its address and its kernel_facts. */
template <class Self, class Function = decltype(Self::address())> class kernel;

template <class Self, class... Parameters> class kernel<Self, void (*)(Parameters...)>
{
  public:
    template <class... Arguments> static __attribute__((noinline)) void submit(Arguments &...arguments)
    {
        void *addresses[] = {const_cast<void *>(static_cast<const volatile void *>(__builtin_addressof(arguments)))...,
                             nullptr};
        load();
        launch::submit(instance().record_.handle, addresses, Self::facts().name);
    }

  private:
    using layout = parameters<0, Parameters...>;

    kernel() : record_(describe(table_)), module_(Self::facts().source, &record_, nullptr)
    {
    }

    /* Ahead of the program's own constructors. In a template, g++ drops a priority that does not depend on it. */
#ifdef __clang__
    __attribute__((constructor(101), used))
#else
    __attribute__((constructor(101 + 0 * sizeof(Self)), used))
#endif
    static void
    load()
    {
        instance();
    }

    static kernel &instance()
    {
        static kernel only;
        return only;
    }

    static cushim_kernel describe(cushim_parameter *table)
    {
        cushim_kernel record = {};
        layout::describe(table);
#ifdef __GXX_RTTI
        record.name = name_of_enclosing_function(typeid(Self).name(), Self::facts().name);
#else
        record.name = Self::facts().name;
#endif
        record.handle = reinterpret_cast<const void *>(Self::address());
        record.run_thread = run_thread;
        record.parameters = table;
        record.parameter_count = sizeof...(Parameters);
        record.parameter_bytes = layout::bytes;
        record.max_threads = Self::facts().max_threads;
        record.architecture = __CUSHIM_ARCHITECTURE__;
        record.flags = CUSHIM_KERNEL_SWITCHES | CUSHIM_KERNEL_THREAD_LOCAL;
        record.flags |= Self::facts().polls ? CUSHIM_KERNEL_POLLS : 0;
        record.flags |= __CUSHIM_HAS_IMAGE__ ? 0 : CUSHIM_KERNEL_HAS_NO_IMAGE;
        return record;
    }

    static void run_thread(const void *values)
    {
        start_thread();
        layout::call(Self::address(), static_cast<char *>(const_cast<void *>(values)));
    }

    cushim_parameter table_[sizeof...(Parameters) + 1];
    cushim_kernel record_;
    loaded_module module_;
};

/* The first argument of __launch_bounds__. */
constexpr uint32_t launch_bound(uint32_t threads = 0, uint32_t = 0, uint32_t = 0)
{
    return threads;
}

} // namespace portable
} // namespace cushim

#endif
