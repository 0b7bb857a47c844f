/* variables.h: the portable engine's __device__, __constant__ and __managed__ variables. */
#ifndef CUSHIM_PORTABLE_VARIABLES_H
#define CUSHIM_PORTABLE_VARIABLES_H

#include <cushim/abi.h>

#include <type_traits>

namespace cushim
{
namespace portable
{

/* Keeps one kernel or one variable loaded. Each is a module of its own, since no file knows all of its templates. */
class loaded_module
{
  public:
    loaded_module(const char *source, const cushim_kernel *kernel, const cushim_variable *variable) : module_()
    {
        module_.abi_version = CUSHIM_ABI_VERSION;
        module_.kernel_count = kernel != nullptr;
        module_.kernels = kernel;
        module_.variable_count = variable != nullptr;
        module_.variables = variable;
        module_.source = source;
        module_.cpu_features = "";
        cushim_module_load(&module_);
    }

    loaded_module(const loaded_module &) = delete;

    ~loaded_module()
    {
        cushim_module_unload(&module_);
    }

  private:
    cushim_module module_;
};

/* cushim-cc defines one of these after each variable. Host and device code share the variable itself. A const
 * one lies in read-only memory, where the core could not reset it. */
class variable
{
  public:
    template <class T>
    variable(T &object, const char *name, cushim_variable_kind kind, const char *source)
        : record_{name,          address_of(object), address_of(object),
                  sizeof object, alignof(T),         __CUSHIM_HAS_IMAGE__ ? kind : CUSHIM_VARIABLE_WITHOUT_IMAGE},
          module_(source, nullptr, std::is_const<T>::value ? nullptr : &record_)
    {
    }

  private:
    template <class T> static void *address_of(T &object)
    {
        return const_cast<void *>(static_cast<const volatile void *>(__builtin_addressof(object)));
    }

    cushim_variable record_;
    loaded_module module_;
};

} // namespace portable
} // namespace cushim

#endif
