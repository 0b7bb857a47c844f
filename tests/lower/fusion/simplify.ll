; RUN: --run=simplify_reals

;--- a factor's sign moves into the sum
; CHECK: [[PRODUCT:%[^ ]+]] = fmul contract float %b, %c
; CHECK-NEXT: fsub contract float %a, [[PRODUCT]]
define float @f(float %a, float %b, float %c) {
  %minus = fneg float %b
  %p = fmul contract float %minus, %c
  %r = fadd contract float %a, %p
  ret float %r
}

;--- a common factor leaves a select
; CHECK: [[CHOICE:%[^ ]+]] = select i1 %test, float %b, float %c
; CHECK-NEXT: fmul contract float [[CHOICE]], %a
define float @f(float %a, float %b, float %c, i1 %test) {
  %p = fmul contract float %a, %b
  %q = fmul contract float %a, %c
  %r = select i1 %test, float %p, float %q
  ret float %r
}

;--- dividing by a power of two is multiplying
; CHECK: fmul contract float %a, 2.500000e-01
define float @f(float %a) {
  %r = fdiv contract float %a, 4.0
  ret float %r
}

;--- dividing by three is not
; CHECK: simplify_reals: unchanged
define float @f(float %a) {
  %r = fdiv contract float %a, 3.0
  ret float %r
}

;--- a double constant that a float can hold is narrowed
; CHECK: fmul contract float %a, 5.000000e-01
define float @f(float %a) {
  %wide = fpext float %a to double
  %p = fmul contract double %wide, 0.5
  %r = fptrunc double %p to float
  ret float %r
}

;--- one that it cannot hold is not
; CHECK: simplify_reals: unchanged
define float @f(float %a) {
  %wide = fpext float %a to double
  %p = fmul contract double %wide, 0.1
  %r = fptrunc double %p to float
  ret float %r
}
