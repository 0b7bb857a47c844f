// The whole API of a 16-bit format, but for the approximate functions. NAME(before, after) spells its functions.
template <class T> __device__ T after_atomic_add(void *memory, T start, T addend)
{
    T *cell = static_cast<T *>(memory);
    *cell = start;
    atomicAdd(cell, addend);
    T sum = *cell;
    __threadfence();
    return sum;
}

#define CALL(f, ...) X(f(__VA_ARGS__))
#define MODES(before, after, operand) \
    CALL(NAME(before, after##_rn), operand) CALL(NAME(before, after##_rz), operand) \
    CALL(NAME(before, after##_rd), operand) CALL(NAME(before, after##_ru), operand)
#define INTEGER(name, operand) MODES(__##name##2, , operand) MODES(__, 2##name, h)
#define BASIC(f) X(f(h, i)) X(f##_rn(h, i)) X(f##_sat(h, i)) X(f##2(p, q)) X(f##2_sat(p, q))
#define TEST(f) X(__h##f(h, i)) X(__h##f##2(p, q)) X(__h##f##2_mask(p, q)) X(__hb##f##2(p, q))
#define TESTS(f) TEST(f) TEST(f##u)
#define PROLOGUE \
    One h = a, i = b, j = c, any = NAME(__ushort_as_, )(u), total = j; \
    Two p(h, i), q(i, j), r(j, h);
#define EXPRESSIONS \
    MODES(__float2, , a) INTEGER(short, u) INTEGER(ushort, u) INTEGER(int, wide) INTEGER(uint, wide) INTEGER(ll, wide) \
    INTEGER(ull, wide) CALL(NAME(__double2, ), x) CALL(NAME(__, 2char_rz), h) CALL(NAME(__, 2uchar_rz), h) \
    X(float(any)) X(One(x)) X(One(wide)) X(One(int(wide))) X(One(Other(a))) X(int(h)) X(char(h)) X(long(h)) X(bool(h)) \
    BASIC(__hadd) BASIC(__hsub) BASIC(__hmul) X(__hneg(any)) X(__habs(any)) X(__hneg2(p)) X(__habs2(p)) \
    X(__hfma(h, i, j)) X(__hfma_sat(h, i, j)) X(__hfma_relu(h, i, j)) X(__hfma2(p, q, r)) X(__hfma2_sat(p, q, r)) \
    X(__hfma2_relu(p, q, r)) X(__hcmadd(p, q, r)) X(__hmin(h, i)) X(__hmax(any, i)) X(__hmin2_nan(p, q)) \
    X(__hmax2_nan(p, q)) X(__hmax2(p, q)) X(hceil(any)) X(hfloor(any)) X(htrunc(any)) X(h2rint(p)) TESTS(eq) TESTS(ne) \
    TESTS(lt) TESTS(le) TESTS(gt) TESTS(ge) X(__hisnan(any)) X(__hisnan2(p)) X(__hisinf(h)) X(p == q) X(p != q) \
    X(p < q) X(h != i) X(h >= i) X(-p) X(total++) X(total -= h) X(--r) CALL(NAME(__lows2, 2), p, q) \
    CALL(NAME(__highs2, 2), p, q) CALL(NAME(__, 22float2), p) X(__shfl_xor_sync(~0U, p, 5)) \
    X(__shfl_up_sync(~0U, h, 3, 16)) X(__ldg(reinterpret_cast<const Two *>(&in[t].u))) \
    X(after_atomic_add(out, h, j)) X(after_atomic_add(out, p, q))
#include "tabulate.h"
