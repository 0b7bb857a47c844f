; RUN: --run=promote_variables

;--- a variable is promoted
; CHECK-NOT: alloca
; CHECK: ret float %a
define float @f(float %a) {
  %variable = alloca float
  store float %a, ptr %variable
  %r = load float, ptr %variable
  ret float %r
}

;--- the destination of a clean-up is not
; CHECK: promote_variables: unchanged
define void @f() {
  %destination = alloca i32
  store i32 1, ptr %destination
  %chosen = load i32, ptr %destination
  switch i32 %chosen, label %done []
done:
  ret void
}
