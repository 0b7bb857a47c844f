; RUN: --run=contract_as_nvvm

;--- the left product is fused
; CHECK: @llvm.fma.f32(float %a, float %b, float %q)
define float @f(float %a, float %b, float %c, float %d) {
  %p = fmul contract float %a, %b
  %q = fmul contract float %c, %d
  %r = fadd contract float %p, %q
  ret float %r
}

;--- a subtraction's sign moves into a constant
; CHECK: @llvm.fma.f32(float %b, float -3.000000e+00, float %a)
define float @f(float %a, float %b) {
  %p = fmul contract float %b, 3.0
  %r = fsub contract float %a, %p
  ret float %r
}

;--- other subtractions are left to ptxas
; CHECK: contract_as_nvvm: unchanged
define float @f(float %a, float %b, float %c) {
  %p = fmul contract float %a, %b
  %r = fsub contract float %p, %c
  ret float %r
}

;--- a product that is also needed rounded is not fused
; CHECK: contract_as_nvvm: unchanged
define float @f(float %a, float %b, float %c) {
  %p = fmul contract float %a, %b
  call void @use(float %p)
  %r = fadd contract float %p, %c
  ret float %r
}

;--- nor is an operation that may not be contracted
; CHECK: contract_as_nvvm: unchanged
define float @f(float %a, float %b, float %c) {
  %p = fmul float %a, %b
  %r = fadd contract float %p, %c
  ret float %r
}
