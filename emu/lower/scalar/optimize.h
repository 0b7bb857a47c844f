/* optimize.h: the LLVM passes that tidy scalar device code. None of them changes a floating-point result. */
#ifndef CUSHIM_LOWER_OPTIMIZE_H
#define CUSHIM_LOWER_OPTIMIZE_H

#include <llvm/Config/llvm-config.h>

#if LLVM_VERSION_MAJOR < 23
#define GVN "gvn<no-pre;no-load-pre>"
#else
#define GVN "gvn<no-scalar-pre;no-load-pre>"
#endif

#define COMBINE "instcombine<no-verify-fixpoint>"

/* Chosen for what the simd engine needs next. Induction variables are not widened and nothing is hoisted into phis
 * (no PRE), as both hide the 32-bit index arithmetic from which it reads strides; loops are unrolled only fully. */
#define SCALAR_PASSES                                                                                                  \
    "sroa,early-cse<memssa>,simplifycfg," COMBINE ",reassociate,loop-mssa(loop-rotate,licm),simplifycfg," COMBINE      \
    ",loop(loop-deletion,loop-unroll-full),sroa," GVN ",sccp," COMBINE                                                 \
    ",memcpyopt,dse,loop-mssa(licm),adce,simplifycfg," COMBINE

#endif
