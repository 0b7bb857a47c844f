;--- a product sinks into the arm that uses it
; RUN: --run=sink_into_arms
; CHECK: then:
; CHECK-NEXT: fmul
define float @f(float %a, float %b, float %c, i1 %test) {
entry:
  %p = fmul contract float %a, %b
  br i1 %test, label %then, label %join
then:
  %s = fadd contract float %p, %c
  br label %join
join:
  %r = phi float [%s, %then], [%a, %entry]
  ret float %r
}

;--- not if the join uses it too
; RUN: --run=sink_into_arms
; CHECK: sink_into_arms: unchanged
define float @f(float %a, float %b, float %c, i1 %test) {
entry:
  %p = fmul contract float %a, %b
  br i1 %test, label %then, label %join
then:
  %s = fadd contract float %p, %c
  br label %join
join:
  %r = phi float [%s, %then], [%p, %entry]
  ret float %r
}

;--- a product sinks past a loop of constant trips
; RUN: --run=sink_past_loops
; CHECK: done:
; CHECK: fmul
define float @f(float %a, float %b, float %c, float %d) {
entry:
  %p = fmul contract float %c, %d
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %v = phi float [%a, %entry], [%w, %loop]
  %w = fadd contract float %v, %b
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 8
  br i1 %more, label %loop, label %done
done:
  %r = fadd contract float %w, %p
  ret float %r
}

;--- not past a loop of unknown trips
; RUN: --run=sink_past_loops
; CHECK: sink_past_loops: unchanged
define float @f(float %a, float %b, float %c, float %d, i32 %n) {
entry:
  %p = fmul contract float %c, %d
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %v = phi float [%a, %entry], [%w, %loop]
  %w = fadd contract float %v, %b
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = fadd contract float %w, %p
  ret float %r
}

;--- a product of one register sinks to its uses
; RUN: --run=sink_to_save_registers
; CHECK: then:
; CHECK-NEXT: fmul
define float @f(float %a, i1 %test, ptr %memory) {
entry:
  %x = load float, ptr %memory
  %p = fmul contract float %x, %x
  br i1 %test, label %then, label %join
then:
  %s = fadd contract float %p, %p
  br label %join
join:
  %r = phi float [%s, %then], [%a, %entry]
  ret float %r
}

;--- a product of two does not
; RUN: --run=sink_to_save_registers
; CHECK: sink_to_save_registers: unchanged
define float @f(float %a, i1 %test, ptr %memory) {
entry:
  %x = load volatile float, ptr %memory
  %y = load volatile float, ptr %memory
  %p = fmul contract float %x, %y
  br i1 %test, label %then, label %join
then:
  %s = fadd contract float %p, %p
  br label %join
join:
  %r = phi float [%s, %then], [%a, %entry]
  ret float %r
}

;--- a product of earlier values sinks past a division
; RUN: --run=sink_within_blocks
; CHECK: %q = fdiv
; CHECK-NEXT: fmul
define float @f(float %a, float %b, float %c, ptr %memory) {
  %x = load float, ptr %memory
  %p = fmul contract float %a, %b
  %q = fdiv contract float %x, %c
  %r = fsub contract float %p, %q
  ret float %r
}

;--- a product of the block's own values does not
; RUN: --run=sink_within_blocks
; CHECK: sink_within_blocks: unchanged
define float @f(float %b, float %c, ptr %memory) {
  %x = load float, ptr %memory
  %p = fmul contract float %x, %b
  %q = fdiv contract float %x, %c
  %r = fsub contract float %p, %q
  ret float %r
}
