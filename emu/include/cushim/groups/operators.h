/* operators.h: the operators that reductions and scans take. less and greater give a value, not a truth. */
#ifndef CUSHIM_GROUPS_OPERATORS_H
#define CUSHIM_GROUPS_OPERATORS_H

#include <host_defines.h>

namespace cooperative_groups
{

#define CUSHIM_GROUP_OPERATOR(name, result)                                                                            \
    template <class T> struct name {                                                                                   \
        CUSHIM_DEVICE_INLINE T operator()(T left, T right) const                                                       \
        {                                                                                                              \
            return result;                                                                                             \
        }                                                                                                              \
    };

CUSHIM_GROUP_OPERATOR(plus, left + right)
CUSHIM_GROUP_OPERATOR(less, right < left ? right : left)
CUSHIM_GROUP_OPERATOR(greater, left < right ? right : left)
CUSHIM_GROUP_OPERATOR(bit_and, (left & right))
CUSHIM_GROUP_OPERATOR(bit_or, left | right)
CUSHIM_GROUP_OPERATOR(bit_xor, left ^ right)
#undef CUSHIM_GROUP_OPERATOR

namespace details
{

/* Combines `value` into a cuda::atomic or cuda::atomic_ref, and returns what that held. */
template <class Atomic, class T, class Operator> CUSHIM_DEVICE_INLINE T update(Atomic &cell, T value, Operator combine)
{
    T old = cell.load();
    while (!cell.compare_exchange_weak(old, combine(old, value))) {
    }
    return old;
}

} // namespace details
} // namespace cooperative_groups

#endif
