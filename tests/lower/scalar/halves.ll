; RUN: --run=expand_half_conversions

;--- a NaN that can be seen becomes the GPU's
; CHECK: fpext half
; CHECK: fcmp uno
; CHECK: fadd
define float @f(i16 %h) {
  %x = call float @cushim_widen_half(i16 %h)
  %y = fadd float %x, 1.0
  ret float %y
}

;--- one that is only compared does not
; CHECK: fpext half
; CHECK-NOT: fcmp uno
define i1 @f(i16 %h) {
  %x = call float @cushim_widen_half(i16 %h)
  %y = fadd float %x, 1.0
  %less = fcmp olt float %y, 3.0
  ret i1 %less
}

;--- a loop carries a pair as two floats, and packs it afterwards
; CHECK: loop:
; CHECK-COUNT-2: phi float
; CHECK-NOT: {{fcmp uno|shl}}
; CHECK: done:
; CHECK: shl
define i32 @f(i32 %first, i32 %n) {
  br label %loop
loop:
  %pair = phi i32 [ %first, %0 ], [ %next, %loop ]
  %i = phi i32 [ 0, %0 ], [ %j, %loop ]
  %low = trunc i32 %pair to i16
  %upper = lshr i32 %pair, 16
  %high = trunc i32 %upper to i16
  %x = call float @cushim_widen_half(i16 %low)
  %y = call float @cushim_widen_half(i16 %high)
  %sum = fadd float %x, %y
  %product = fmul float %x, %y
  %a = call i16 @cushim_narrow_to_half(float %sum)
  %b = call i16 @cushim_narrow_to_half(float %product)
  %wide_a = zext i16 %a to i32
  %wide_b = zext i16 %b to i32
  %raised = shl i32 %wide_b, 16
  %next = or i32 %raised, %wide_a
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

;--- bits that have been changed are widened as they are
; CHECK: and i16 {{.*}}, 32767
; CHECK: bitcast i16
; CHECK: fpext half
define float @f(float %x) {
  %h = call i16 @cushim_narrow_to_half(float %x)
  %size = and i16 %h, 32767
  %y = call float @cushim_widen_half(i16 %size)
  ret float %y
}
