; RUN: --run=rank_operands

;--- the earlier value goes on the left
; CHECK: fadd contract float %a, %b
define float @f(float %a, float %b) {
  %r = fadd contract float %b, %a
  ret float %r
}

;--- a negative constant gives its sign to the sum
; CHECK: %p = fmul contract float %b, 3.000000e+00
; CHECK-NEXT: fsub contract float %a, %p
define float @f(float %a, float %b) {
  %p = fmul contract float %b, -3.0
  %r = fadd contract float %a, %p
  ret float %r
}

;--- a subtraction keeps its order
; CHECK: rank_operands: unchanged
define float @f(float %a, float %b) {
  %r = fsub contract float %b, %a
  ret float %r
}
