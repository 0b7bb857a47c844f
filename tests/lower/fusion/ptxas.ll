; RUN: --run=contract_as_ptxas

;--- a product that two subtractions share is fused into both
; CHECK-NOT: fmul
; CHECK-COUNT-2: call float @llvm.fma.f32
define float @f(float %a, float %b, float %c, float %d) {
  %p = fmul contract float %a, %b
  %x = fsub contract float %p, %c
  call void @use(float %x)
  %r = fsub contract float %d, %p
  ret float %r
}

;--- a division between them keeps a product from its sum
; CHECK: contract_as_ptxas: unchanged
define float @f(float %a, float %b, float %c, float %d) {
  %p = fmul contract float %a, %b
  %q = fdiv contract float %c, %d
  %r = fsub contract float %p, %q
  ret float %r
}

;--- unless a factor is constant
; CHECK: @llvm.fma.f32(float %a, float 3.000000e+00,
define float @f(float %a, float %c, float %d) {
  %p = fmul contract float %a, 3.0
  %q = fdiv contract float %c, %d
  %r = fsub contract float %p, %q
  ret float %r
}

;--- the magnitude of a square is the square
; CHECK: @llvm.fma.f32(float %a, float %a, float %c)
define float @f(float %a, float %c) {
  %p = fmul contract float %a, %a
  %m = call float @llvm.fabs.f32(float %p)
  %r = fadd contract float %c, %m
  ret float %r
}

;--- a shared product is not fused if a difference of it is compared with zero
; CHECK: contract_as_ptxas: unchanged
define i1 @f(float %a, float %b, float %c) {
  %p = fmul contract float %a, %b
  %x = fsub contract float %c, %p
  %y = fsub contract float %x, %p
  %r = fcmp ogt float %y, 0.0
  ret i1 %r
}

;--- what is left may not be fused later
; RUN: --run=forbid_fusion
; CHECK: fmul float %a, %b
define float @f(float %a, float %b) {
  %r = fmul contract float %a, %b
  ret float %r
}

;--- what could never be fused stays as it is
; RUN: --run=forbid_fusion
; CHECK: forbid_fusion: unchanged
define float @f(float %a, float %b) {
  %r = fmul float %a, %b
  ret float %r
}
