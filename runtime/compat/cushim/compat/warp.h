/* warp.h: shuffles and votes without _sync. They act on the lanes that reach the call together, as they did before
 * Volta. They are templates, so that a program's own function or macro of the same name wins. */
#ifndef CUSHIM_COMPAT_WARP_H
#define CUSHIM_COMPAT_WARP_H

#undef __all
#undef __any
#undef __ballot
#undef __shfl
#undef __shfl_up
#undef __shfl_down
#undef __shfl_xor

#define CUSHIM_VOTE(Result, name)                                                                                      \
    template <class T> __device__ __forceinline__ Result name(T predicate)                                             \
    {                                                                                                                  \
        return name##_sync(__activemask(), int(predicate));                                                            \
    }
CUSHIM_VOTE(int, __all)
CUSHIM_VOTE(int, __any)
CUSHIM_VOTE(unsigned, __ballot)
#undef CUSHIM_VOTE

#define CUSHIM_SHUFFLE(name, Lane)                                                                                     \
    template <class T> __device__ __forceinline__ T name(T value, Lane lane, int width = 32)                           \
    {                                                                                                                  \
        return name##_sync(__activemask(), value, lane, width);                                                        \
    }
CUSHIM_SHUFFLE(__shfl, int)
CUSHIM_SHUFFLE(__shfl_up, unsigned)
CUSHIM_SHUFFLE(__shfl_down, unsigned)
CUSHIM_SHUFFLE(__shfl_xor, int)
#undef CUSHIM_SHUFFLE

#endif
