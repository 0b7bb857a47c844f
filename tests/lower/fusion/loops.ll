;--- a short loop of constant trips is unrolled fully
; RUN: --run=request_full_unrolling
; CHECK: !"llvm.loop.unroll.full"
define float @f(float %a, float %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %v = phi float [%a, %entry], [%w, %loop]
  %w = fmul contract float %v, %b
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 8
  br i1 %more, label %loop, label %done
done:
  %r = phi float [%w, %loop]
  ret float %r
}

;--- a long one is not
; RUN: --run=request_full_unrolling
; CHECK: request_full_unrolling: unchanged
define float @f(float %a, float %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %v = phi float [%a, %entry], [%w, %loop]
  %w = fmul contract float %v, %b
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 1000
  br i1 %more, label %loop, label %done
done:
  %r = phi float [%w, %loop]
  ret float %r
}

;--- a loop of unknown trips is unrolled four times
; RUN: --run=request_partial_unrolling
; CHECK: !"llvm.loop.unroll.count", i32 4
define float @f(float %a, float %b, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %v = phi float [%a, %entry], [%w, %loop]
  %w = fmul contract float %v, %b
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = phi float [%w, %loop]
  ret float %r
}

;--- not if its bound is known to be small
; RUN: --run=request_partial_unrolling
; CHECK: request_partial_unrolling: unchanged
define float @f(float %a, float %b, i32 %n) {
entry:
  %few = and i32 %n, 3
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %v = phi float [%a, %entry], [%w, %loop]
  %w = fmul contract float %v, %b
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %few
  br i1 %more, label %loop, label %done
done:
  %r = phi float [%w, %loop]
  ret float %r
}
