; RUN: --run=hide_divergent_conditions

;--- a condition on the thread is hidden in its loop
; CHECK: [[HIDDEN:%[^ ]+]] = xor i1 %first, false
; CHECK-NEXT: select i1 [[HIDDEN]]
define float @f(float %a, float %b, i32 %n) {
entry:
  %thread = call i32 @cushim_read_register(i32 0)
  %first = icmp eq i32 %thread, 0
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %v = phi float [%a, %entry], [%w, %loop]
  %w = select i1 %first, float %v, float %b
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = phi float [%w, %loop]
  ret float %r
}

;--- a condition on the block is not
; CHECK: select i1 %first
define float @f(float %a, float %b, i32 %n) {
entry:
  %block = call i32 @cushim_read_register(i32 5)
  %first = icmp eq i32 %block, 0
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %v = phi float [%a, %entry], [%w, %loop]
  %w = select i1 %first, float %v, float %b
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = phi float [%w, %loop]
  ret float %r
}
