// Every SIMD-video and DPX intrinsic, and the integer ones with arguments outside their usual range.
#define UNARY(f) X(__##f##2(u)) X(__##f##4(u))
#define BINARY(f) X(__##f##2(u, v)) X(__##f##4(u, v))
#define SIGNS(f) BINARY(f##s) BINARY(f##u)
#define TESTS(f) BINARY(f##eq) BINARY(f##ne) SIGNS(f##ge) SIGNS(f##gt) SIGNS(f##le) SIGNS(f##lt)
#define THREE_WAY(f) \
    X(f##_s32(u, v, w)) X(f##_u32(u, v, w)) X(f##_s16x2(u, v, w)) X(f##_u16x2(u, v, w)) X(f##_s32_relu(u, v, w)) \
    X(f##_s16x2_relu(u, v, w))
#define DPX(order) \
    THREE_WAY(__vi##order##3) THREE_WAY(__viadd##order) X(__vi##order##_s32_relu(u, v)) \
    X(__vi##order##_s16x2_relu(u, v)) X(__vib##order##_s32(u, v, &low)) X(low) X(__vib##order##_u32(u, v, &low)) X(low) \
    X(__vib##order##_s16x2(u, v, &high, &low)) X(2 * high + low) X(__vib##order##_u16x2(u, v, &high, &low)) \
    X(2 * high + low)
#define PROLOGUE bool high, low;
#define EXPRESSIONS \
    UNARY(vabs) UNARY(vabsss) UNARY(vneg) UNARY(vnegss) BINARY(vadd) BINARY(vaddss) BINARY(vaddus) BINARY(vsub) \
    BINARY(vsubss) BINARY(vsubus) SIGNS(vabsdiff) SIGNS(vavg) BINARY(vhaddu) SIGNS(vmax) SIGNS(vmin) SIGNS(vsad) \
    TESTS(vcmp) TESTS(vset) DPX(min) DPX(max) X(__funnelshift_l(u, v, w)) X(__funnelshift_lc(u, v, w % 40)) \
    X(__funnelshift_r(u, v, w)) X(__funnelshift_rc(u, v, w % 40)) X(__fns(u, v % 32, int(w) % 12)) \
    X(__byte_perm(u, v, w)) X(__dp2a_lo(u, v, w)) X(__dp2a_hi(u, v, w)) \
    X(__dp4a(make_char4(u, v, w, -7), make_char4(w, 3, u, v), int(w))) \
    X(__dp2a_hi(make_ushort2(u, v), make_uchar4(w, 3, u, v), w)) X(__nv_bswap16(u)) X(__nv_bswap32(u)) \
    X(__nv_bswap64(wide)) X(abs(int(u))) X(llabs(wide)) X(umin(u, v)) X(ullmax(wide, u)) X(min(long(wide), 5UL)) \
    X(__double2hiint(x)) X(__double2loint(x)) X(__hiloint2double(u, v))
#include "parts/tabulate.h"
