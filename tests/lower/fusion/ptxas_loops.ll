; RUN: --run=unroll_as_ptxas

;--- a product that goes round the loop makes groups of four and two
; CHECK: group:
; CHECK-COUNT-4: fmul
; CHECK: group{{[0-9]+}}:
; CHECK-COUNT-2: fmul
define float @f(float %a, float %b, float %c, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %v = phi float [%a, %entry], [%w, %loop]
  %s = fadd contract float %v, %b
  %w = fmul contract float %s, %c
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = phi float [%w, %loop]
  ret float %r
}

;--- a product that stays within its round does not
; CHECK: unroll_as_ptxas: unchanged
define float @f(float %a, float %b, float %c, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %v = phi float [%a, %entry], [%w, %loop]
  %p = fmul contract float %v, %b
  %w = fsub contract float %p, %c
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = phi float [%w, %loop]
  ret float %r
}

;--- a loop of three rounds at most, which may end early, gets three copies
; CHECK-COUNT-4: fadd
; CHECK-NOT: fadd
define float @f(float %a, float %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %v = phi float [%a, %entry], [%w, %loop]
  %w = fadd contract float %v, %b
  %next = add i32 %i, 1
  %some = icmp ult i32 %next, 3
  %small = fcmp olt float %w, 1.0
  %more = and i1 %small, %some
  br i1 %more, label %loop, label %done
done:
  %r = phi float [%w, %loop]
  ret float %r
}
