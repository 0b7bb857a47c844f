/* lambda_traits.h: nvcc's traits of extended lambdas.
 *
 * For clang, cushim-cc turns each into __cushim_is_lambda_at with a list such as "/app.cu:7:/loops.h:30:". A trait
 * that it does not see is false, which is safe where no lambda is wrapped. */
#ifndef CUSHIM_LAMBDA_TRAITS_H
#define CUSHIM_LAMBDA_TRAITS_H

#if defined(__clang__) && defined(__CUDA__)

namespace cushim
{
namespace lambdas
{

/* Each is one expression, for C++11. */

constexpr const char *past(const char *text, char sign)
{
    return __builtin_strchr(text, sign) + 1;
}

constexpr const char *without_folders(const char *path)
{
    return __builtin_strchr(path, '/') ? without_folders(past(path, '/')) : path;
}

/* `place` is "file:line:column". Halving the list keeps within clang's depth of calls. */
constexpr bool is_listed(const char *place, const char *list, __SIZE_TYPE__ length)
{
    return length > 1 ? is_listed(place, list, length / 2) || is_listed(place, list + length / 2, length - length / 2)
                      : *list == '/' && !__builtin_strncmp(list + 1, place, past(past(place, ':'), ':') - place);
}

constexpr bool names_listed_lambda(const char *type, const char *list)
{
    return !__builtin_strncmp(type, "(lambda at ", 11) && type[__builtin_strlen(type) - 2] == ')' &&
           is_listed(without_folders(type + 11), list, __builtin_strlen(list));
}

/* This function's name ends in "[Type = (lambda at src/app.cu:7:14)]". */
template <class Type> constexpr bool is_at(const char *list)
{
    return names_listed_lambda(past(__PRETTY_FUNCTION__, '=') + 1, list);
}

} // namespace lambdas
} // namespace cushim

#define __cushim_is_lambda_at(list, ...) (::cushim::lambdas::is_at<__VA_ARGS__>(list))
#endif

/* The answer depends on the type, as enable_if needs. */
#define CUSHIM_NEVER(...) (sizeof(::std::add_pointer<__VA_ARGS__>) == 0)
#define __nv_is_extended_device_lambda_closure_type(...) CUSHIM_NEVER(__VA_ARGS__)
#define __nv_is_extended_host_device_lambda_closure_type(...) CUSHIM_NEVER(__VA_ARGS__)
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) CUSHIM_NEVER(__VA_ARGS__)

#endif
