/* float16_functions.h: the functions of a 16-bit format; the second half of float16_types.h.
 *
 * Arithmetic is done in float and narrowed. A float has more than twice the precision, so the result is that of a
 * single rounding; only fma needs more care. */

/* Bits and floats */

CUSHIM_EXPRESSION(unsigned short, CUSHIM_NAME(__, _as_ushort), (CUSHIM_ONE a), CUSHIM_RAW(a).x)
CUSHIM_EXPRESSION(short, CUSHIM_NAME(__, _as_short), (CUSHIM_ONE a), CUSHIM_RAW(a).x)
CUSHIM_EXPRESSION(CUSHIM_ONE, CUSHIM_NAME(__ushort_as_, ), (unsigned short bits), CUSHIM_RAW{bits})
#define CUSHIM_BITS CUSHIM_NAME(__, _as_ushort)
#define CUSHIM_FROM_BITS CUSHIM_NAME(__ushort_as_, )
CUSHIM_EXPRESSION(CUSHIM_ONE, CUSHIM_NAME(__short_as_, ), (short bits), CUSHIM_FROM_BITS(bits))

#define CUSHIM_FROM(source, value, mode) CUSHIM_FROM_BITS(CUSHIM_FORMAT(cushim_##source##_to_, )(value, mode))
#define CUSHIM_NARROW(value) CUSHIM_FROM(f32, value, CUSHIM_ROUND_NEAREST)
#define CUSHIM_FLOAT(a) CUSHIM_WIDEN(CUSHIM_BITS(a))
CUSHIM_EXPRESSION(float, CUSHIM_NAME(__, 2float), (CUSHIM_ONE a), CUSHIM_FLOAT(a))
CUSHIM_EXPRESSION(CUSHIM_ONE, CUSHIM_NAME(__float2, ), (float x), CUSHIM_NARROW(x))
CUSHIM_EXPRESSION(CUSHIM_ONE, CUSHIM_NAME(__double2, ), (double x), CUSHIM_FROM(f64, x, CUSHIM_ROUND_NEAREST))

/* Conversions with a rounding mode */

#define CUSHIM_FROM_NUMBER(name, type, source, suffix, mode)                                                           \
    CUSHIM_EXPRESSION(CUSHIM_ONE, CUSHIM_NAME(__##name##2, suffix), (type x), CUSHIM_FROM(source, x, mode))
#define CUSHIM_TO_INTEGER(name, type, suffix, mode)                                                                    \
    CUSHIM_ARITHMETIC_INLINE type CUSHIM_NAME(__, 2##name##suffix)(CUSHIM_ONE a)                                       \
    {                                                                                                                  \
        return cushim::to_integer<type>(CUSHIM_FLOAT(a), mode);                                                        \
    }
#define CUSHIM_INTEGER(name, type, source, suffix, mode)                                                               \
    CUSHIM_FROM_NUMBER(name, type, source, suffix, mode) CUSHIM_TO_INTEGER(name, type, suffix, mode)
#define CUSHIM_MODE(suffix, mode)                                                                                      \
    CUSHIM_FROM_NUMBER(float, float, f32, suffix, mode)                                                                \
    CUSHIM_INTEGER(short, short, f32, suffix, mode)                                                                    \
    CUSHIM_INTEGER(ushort, unsigned short, f32, suffix, mode)                                                          \
    CUSHIM_INTEGER(int, int, s32, suffix, mode)                                                                        \
    CUSHIM_INTEGER(uint, unsigned, u32, suffix, mode)                                                                  \
    CUSHIM_INTEGER(ll, long long, s64, suffix, mode)                                                                   \
    CUSHIM_INTEGER(ull, unsigned long long, u64, suffix, mode)
CUSHIM_MODE(_rn, CUSHIM_ROUND_NEAREST)
CUSHIM_MODE(_rz, CUSHIM_ROUND_ZERO)
CUSHIM_MODE(_rd, CUSHIM_ROUND_DOWN)
CUSHIM_MODE(_ru, CUSHIM_ROUND_UP)
CUSHIM_TO_INTEGER(char, signed char, _rz, CUSHIM_ROUND_ZERO)
CUSHIM_TO_INTEGER(uchar, unsigned char, _rz, CUSHIM_ROUND_ZERO)
#undef CUSHIM_FROM_NUMBER
#undef CUSHIM_TO_INTEGER
#undef CUSHIM_INTEGER
#undef CUSHIM_MODE

/* Packing and unpacking pairs */

#define CUSHIM_PAIR(name, parameters, low, high) CUSHIM_EXPRESSION(CUSHIM_TWO, name, parameters, CUSHIM_TWO(low, high))
CUSHIM_PAIR(CUSHIM_NAME(make_, 2), (CUSHIM_ONE low, CUSHIM_ONE high), low, high)
CUSHIM_PAIR(CUSHIM_NAME(__halves2, 2), (CUSHIM_ONE low, CUSHIM_ONE high), low, high)
CUSHIM_PAIR(CUSHIM_NAME(__floats2, 2_rn), (float low, float high), CUSHIM_NARROW(low), CUSHIM_NARROW(high))
CUSHIM_PAIR(CUSHIM_NAME(__float22, 2_rn), (float2 both), CUSHIM_NARROW(both.x), CUSHIM_NARROW(both.y))
CUSHIM_PAIR(CUSHIM_NAME(__float2, 2_rn), (float x), CUSHIM_NARROW(x), CUSHIM_NARROW(x))
CUSHIM_PAIR(CUSHIM_NAME(__low2, 2), (CUSHIM_TWO a), a.x, a.x)
CUSHIM_PAIR(CUSHIM_NAME(__high2, 2), (CUSHIM_TWO a), a.y, a.y)
CUSHIM_PAIR(CUSHIM_NAME(__lows2, 2), (CUSHIM_TWO a, CUSHIM_TWO b), a.x, b.x)
CUSHIM_PAIR(CUSHIM_NAME(__highs2, 2), (CUSHIM_TWO a, CUSHIM_TWO b), a.y, b.y)
CUSHIM_PAIR(__lowhigh2highlow, (CUSHIM_TWO a), a.y, a.x)
CUSHIM_EXPRESSION(CUSHIM_ONE, CUSHIM_NAME(__low2, ), (CUSHIM_TWO a), a.x)
CUSHIM_EXPRESSION(CUSHIM_ONE, CUSHIM_NAME(__high2, ), (CUSHIM_TWO a), a.y)
CUSHIM_EXPRESSION(float, __low2float, (CUSHIM_TWO a), CUSHIM_FLOAT(a.x))
CUSHIM_EXPRESSION(float, __high2float, (CUSHIM_TWO a), CUSHIM_FLOAT(a.y))
CUSHIM_EXPRESSION(float2, CUSHIM_NAME(__, 22float2), (CUSHIM_TWO a), make_float2(__low2float(a), __high2float(a)))

/* Arithmetic. Each row names the function of one value and that of a pair, and gives the float result of x, y. */

#define CUSHIM_UNARY(one, two, value)                                                                                  \
    CUSHIM_ARITHMETIC_INLINE CUSHIM_ONE one(CUSHIM_ONE a)                                                              \
    {                                                                                                                  \
        float x = CUSHIM_FLOAT(a);                                                                                     \
        return CUSHIM_NARROW(value);                                                                                   \
    }                                                                                                                  \
    CUSHIM_PAIR(two, (CUSHIM_TWO a), one(a.x), one(a.y))
#define CUSHIM_BINARY(one, two, value)                                                                                 \
    CUSHIM_ARITHMETIC_INLINE CUSHIM_ONE one(CUSHIM_ONE a, CUSHIM_ONE b)                                                \
    {                                                                                                                  \
        float x = CUSHIM_FLOAT(a), y = CUSHIM_FLOAT(b);                                                                \
        return CUSHIM_NARROW(value);                                                                                   \
    }                                                                                                                  \
    CUSHIM_PAIR(two, (CUSHIM_TWO a, CUSHIM_TWO b), one(a.x, b.x), one(a.y, b.y))
#define CUSHIM_TERNARY(one, two, result)                                                                               \
    CUSHIM_EXPRESSION(CUSHIM_ONE, one, (CUSHIM_ONE a, CUSHIM_ONE b, CUSHIM_ONE c), result)                             \
    CUSHIM_PAIR(two, (CUSHIM_TWO a, CUSHIM_TWO b, CUSHIM_TWO c), one(a.x, b.x, c.x), one(a.y, b.y, c.y))
#define CUSHIM_BASIC(name, value)                                                                                      \
    CUSHIM_BINARY(__h##name, __h##name##2, value)                                                                      \
    CUSHIM_BINARY(__h##name##_rn, __h##name##2_rn, value)                                                              \
    CUSHIM_BINARY(__h##name##_sat, __h##name##2_sat, cushim_saturate_f32(value))
#define CUSHIM_EXTREME(name)                                                                                           \
    CUSHIM_BINARY(__h##name, __h##name##2, cushim_f##name##f(x, y))                                                    \
    CUSHIM_BINARY(__h##name##_nan, __h##name##2_nan, __builtin_isunordered(x, y) ? x + y : cushim_f##name##f(x, y))
#define CUSHIM_LIKE_FLOAT(name) CUSHIM_UNARY(h##name, h2##name, cushim_##name##f(x))
#define CUSHIM_ROUNDED_FROM(source, value, mode) CUSHIM_FLOAT(CUSHIM_FROM(source, value, mode))

CUSHIM_UNARY(__hneg, __hneg2, -x)
CUSHIM_UNARY(__habs, __habs2, __builtin_fabsf(x))
CUSHIM_BASIC(add, (x + y))
CUSHIM_BASIC(sub, (x - y))
CUSHIM_BASIC(mul, (x * y))
CUSHIM_BINARY(__hdiv, __h2div, cushim_div_f32(x, y, CUSHIM_ROUND_NEAREST))
CUSHIM_EXTREME(min)
CUSHIM_EXTREME(max)
CUSHIM_TERNARY(__hfma, __hfma2,
               CUSHIM_FROM_BITS(CUSHIM_FORMAT(cushim_fma_, )(CUSHIM_BITS(a), CUSHIM_BITS(b), CUSHIM_BITS(c))))
CUSHIM_TERNARY(__hfma_sat, __hfma2_sat, __hmul_sat(__hfma(a, b, c), CUSHIM_NARROW(1)))
CUSHIM_TERNARY(__hfma_relu, __hfma2_relu, __hmax_nan(__hfma(a, b, c), CUSHIM_FROM_BITS(0)))
/* a * b + c, of complex numbers. */
CUSHIM_PAIR(__hcmadd, (CUSHIM_TWO a, CUSHIM_TWO b, CUSHIM_TWO c), __hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)),
            __hfma(a.y, b.x, __hfma(a.x, b.y, c.y)))

CUSHIM_LIKE_FLOAT(ceil)
CUSHIM_LIKE_FLOAT(floor)
CUSHIM_LIKE_FLOAT(trunc)
CUSHIM_LIKE_FLOAT(rint)
CUSHIM_LIKE_FLOAT(sqrt)
CUSHIM_LIKE_FLOAT(rsqrt)
CUSHIM_LIKE_FLOAT(exp)
CUSHIM_LIKE_FLOAT(exp2)
CUSHIM_LIKE_FLOAT(exp10)
CUSHIM_LIKE_FLOAT(log)
CUSHIM_LIKE_FLOAT(log2)
CUSHIM_LIKE_FLOAT(log10)
CUSHIM_LIKE_FLOAT(sin)
CUSHIM_LIKE_FLOAT(cos)
CUSHIM_LIKE_FLOAT(tanh)
CUSHIM_UNARY(hrcp, h2rcp, cushim_approx_rcp(x))
CUSHIM_UNARY(htanh_approx, h2tanh_approx, CUSHIM_ROUNDED_FROM(f32, cushim_approx_tanh(x), CUSHIM_ROUND_ZERO))
#undef CUSHIM_UNARY
#undef CUSHIM_BINARY
#undef CUSHIM_TERNARY
#undef CUSHIM_BASIC
#undef CUSHIM_EXTREME
#undef CUSHIM_LIKE_FLOAT
#undef CUSHIM_ROUNDED_FROM

/* Comparisons: of one value; of pairs, as 1.0 or 0.0, as a mask, and as whether both hold. */

#define CUSHIM_COMPARISON(name, test)                                                                                  \
    CUSHIM_ARITHMETIC_INLINE bool __h##name(CUSHIM_ONE a, CUSHIM_ONE b)                                                \
    {                                                                                                                  \
        float x = CUSHIM_FLOAT(a), y = CUSHIM_FLOAT(b);                                                                \
        return test;                                                                                                   \
    }                                                                                                                  \
    CUSHIM_PAIR(__h##name##2, (CUSHIM_TWO a, CUSHIM_TWO b), CUSHIM_NARROW(__h##name(a.x, b.x)),                        \
                CUSHIM_NARROW(__h##name(a.y, b.y)))                                                                    \
    CUSHIM_EXPRESSION(unsigned, __h##name##2_mask, (CUSHIM_TWO a, CUSHIM_TWO b),                                       \
                      0xffffU * __h##name(a.x, b.x) | 0xffff0000U * __h##name(a.y, b.y))                               \
    CUSHIM_EXPRESSION(bool, __hb##name##2, (CUSHIM_TWO a, CUSHIM_TWO b), __h##name##2_mask(a, b) == ~0U)
/* The forms that end in u also hold if either side is NaN. */
#define CUSHIM_RELATION(name, test)                                                                                    \
    CUSHIM_COMPARISON(name, test) CUSHIM_COMPARISON(name##u, (test) || __builtin_isunordered(x, y))
CUSHIM_RELATION(eq, x == y)
CUSHIM_RELATION(ne, __builtin_islessgreater(x, y))
CUSHIM_RELATION(lt, x < y)
CUSHIM_RELATION(le, x <= y)
CUSHIM_RELATION(gt, x > y)
CUSHIM_RELATION(ge, x >= y)
#undef CUSHIM_COMPARISON
#undef CUSHIM_RELATION

CUSHIM_EXPRESSION(bool, __hisnan, (CUSHIM_ONE a), __hneu(a, a))
CUSHIM_EXPRESSION(CUSHIM_TWO, __hisnan2, (CUSHIM_TWO a), __hneu2(a, a))
CUSHIM_EXPRESSION(int, __hisinf, (CUSHIM_ONE a), __builtin_isinf_sign(CUSHIM_FLOAT(a)))

/* Operators */

#define CUSHIM_ARITHMETIC_OPERATOR(T, symbol, function)                                                                \
    CUSHIM_EXPRESSION(T, operator symbol, (const T &a, const T &b), function(a, b))                                    \
    CUSHIM_EXPRESSION(T &, operator symbol##=, (T & a, const T &b), a = function(a, b))
#define CUSHIM_STEP_OPERATOR(T, symbol, step)                                                                          \
    CUSHIM_EXPRESSION(T &, operator symbol, (T & a), a += step)                                                        \
    CUSHIM_HOST_DEVICE_INLINE T operator symbol(T &a, int)                                                             \
    {                                                                                                                  \
        T before = a;                                                                                                  \
        symbol a;                                                                                                      \
        return before;                                                                                                 \
    }
#define CUSHIM_ALL_OPERATORS(T, n, compare, divide, from_float)                                                        \
    CUSHIM_ARITHMETIC_OPERATOR(T, +, __hadd##n)                                                                        \
    CUSHIM_ARITHMETIC_OPERATOR(T, -, __hsub##n)                                                                        \
    CUSHIM_ARITHMETIC_OPERATOR(T, *, __hmul##n)                                                                        \
    CUSHIM_ARITHMETIC_OPERATOR(T, /, divide)                                                                           \
    CUSHIM_STEP_OPERATOR(T, ++, from_float(1))                                                                         \
    CUSHIM_STEP_OPERATOR(T, --, from_float(-1))                                                                        \
    CUSHIM_EXPRESSION(T, operator+, (const T &a), a)                                                                   \
    CUSHIM_EXPRESSION(T, operator-, (const T &a), __hneg##n(a))                                                        \
    CUSHIM_EXPRESSION(bool, operator==, (const T &a, const T &b), compare##eq##n(a, b))                                \
    CUSHIM_EXPRESSION(bool, operator!=, (const T &a, const T &b), compare##neu##n(a, b))                               \
    CUSHIM_EXPRESSION(bool, operator<, (const T &a, const T &b), compare##lt##n(a, b))                                 \
    CUSHIM_EXPRESSION(bool, operator<=, (const T &a, const T &b), compare##le##n(a, b))                                \
    CUSHIM_EXPRESSION(bool, operator>, (const T &a, const T &b), compare##gt##n(a, b))                                 \
    CUSHIM_EXPRESSION(bool, operator>=, (const T &a, const T &b), compare##ge##n(a, b))
#ifdef CUSHIM_OPERATORS
CUSHIM_ALL_OPERATORS(CUSHIM_ONE, , __h, __hdiv, CUSHIM_NARROW)
#endif
#ifdef CUSHIM_PAIR_OPERATORS
CUSHIM_ALL_OPERATORS(CUSHIM_TWO, 2, __hb, __h2div, CUSHIM_NAME(__float2, 2_rn))
#endif
#undef CUSHIM_ARITHMETIC_OPERATOR
#undef CUSHIM_STEP_OPERATOR
#undef CUSHIM_ALL_OPERATORS

/* Between threads. __ldg and the other hinted accesses are templates, which take these types as they are. */

#ifdef __CUDACC__
/* The retry loop carries a whole word. Split into halves, it would look to the simd engine like a spin lock. */
#define CUSHIM_EXCHANGES(T, add)                                                                                       \
    CUSHIM_SHUFFLES(T)                                                                                                 \
    CUSHIM_DEVICE_INLINE T atomicAdd(T *address, T value)                                                              \
    {                                                                                                                  \
        using Word = cushim::word_for<T>;                                                                              \
        auto sum = [value](Word old) { return cushim::bit_cast<Word>(add(cushim::bit_cast<T>(old), value)); };         \
        return cushim::bit_cast<T>(cushim::atomic_update(reinterpret_cast<Word *>(address), sum));                     \
    }
CUSHIM_EXCHANGES(CUSHIM_ONE, __hadd)
CUSHIM_EXCHANGES(CUSHIM_TWO, __hadd2)
#undef CUSHIM_EXCHANGES
#endif

#undef CUSHIM_BITS
#undef CUSHIM_FROM_BITS
#undef CUSHIM_FROM
#undef CUSHIM_NARROW
#undef CUSHIM_FLOAT
#undef CUSHIM_PAIR
