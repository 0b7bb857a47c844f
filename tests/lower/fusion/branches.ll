;--- a short arm becomes a select
; RUN: --run=convert_branches
; CHECK: [[SUM:%[^ ]+]] = fadd
; CHECK-NEXT: select i1 %test, float [[SUM]], float %a
define float @f(float %a, float %b, i1 %test) {
entry:
  br i1 %test, label %then, label %join
then:
  %s = fadd contract float %a, %b
  br label %join
join:
  %r = phi float [%s, %then], [%a, %entry]
  ret float %r
}

;--- a division stays in its arm
; RUN: --run=convert_branches
; CHECK: convert_branches: unchanged
define float @f(float %a, float %b, i1 %test) {
entry:
  br i1 %test, label %then, label %join
then:
  %s = fdiv contract float %a, %b
  br label %join
join:
  %r = phi float [%s, %then], [%a, %entry]
  ret float %r
}

;--- what both arms start with is hoisted
; RUN: --run=hoist_common_starts
; CHECK: fmul
; CHECK-NEXT: br i1 %test
; CHECK-NOT: fmul
define float @f(float %a, float %b, float %d, i1 %test) {
  br i1 %test, label %then, label %else
then:
  %p = fmul contract float %a, %b
  br label %join
else:
  %q = fmul contract float %a, %b
  call void @use(float %q)
  br label %join
join:
  %r = phi float [%p, %then], [%d, %else]
  ret float %r
}

;--- different starts are not
; RUN: --run=hoist_common_starts
; CHECK: hoist_common_starts: unchanged
define float @f(float %a, float %b, float %c, i1 %test) {
  br i1 %test, label %then, label %else
then:
  %p = fmul contract float %a, %b
  br label %join
else:
  %q = fmul contract float %a, %c
  call void @use(float %q)
  br label %join
join:
  %r = phi float [%p, %then], [%q, %else]
  ret float %r
}

;--- later on, a start is hoisted if a phi joins its copies
; RUN: --run=hoist_redundant_starts
; CHECK: fmul
; CHECK-NEXT: br i1 %test
define float @f(float %a, float %b, i1 %test) {
  br i1 %test, label %then, label %else
then:
  %p = fmul contract float %a, %b
  br label %join
else:
  %q = fmul contract float %a, %b
  call void @use(float %q)
  br label %join
join:
  %r = phi float [%p, %then], [%q, %else]
  ret float %r
}

;--- and otherwise not
; RUN: --run=hoist_redundant_starts
; CHECK: hoist_redundant_starts: unchanged
define float @f(float %a, float %b, float %d, i1 %test) {
  br i1 %test, label %then, label %else
then:
  %p = fmul contract float %a, %b
  br label %join
else:
  %q = fmul contract float %a, %b
  call void @use(float %q)
  br label %join
join:
  %r = phi float [%p, %then], [%d, %else]
  ret float %r
}
