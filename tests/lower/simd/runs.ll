; (x / 4) * n + x % 4, which may wrap.
define internal i32 @along_lines(i32 %n) {
  %x = call i32 @x()
  %line = lshr i32 %x, 2
  %place = and i32 %x, 3
  %start = mul i32 %line, %n
  %i = add i32 %start, %place
  ret i32 %i
}

; (x % 4) * n + x / 4, which does not.
define internal i32 @down_lines(i32 %n) {
  %x = call i32 @x()
  %line = and i32 %x, 3
  %place = lshr i32 %x, 2
  %start = mul nsw i32 %line, %n
  %i = add nsw i32 %start, %place
  ret i32 %i
}

;--- four lanes to a line are eight short loads, unless the index wraps within one
; CHECK: @simd.k(
; CHECK: icmp ult <32 x i32> {{.*}}<i32 0, i32 1, i32 2, i32 3, i32 0,
; CHECK-COUNT-8: load <4 x i32>
; CHECK-NOT: gather
define ptx_kernel void @k(ptr %a, ptr %b, i32 %n) {
  %x = call i32 @x()
  %i = call i32 @along_lines(i32 %n)
  %v = call i32 @get(ptr %a, i32 %i)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- every fourth lane to a line is four loads, with no test
; CHECK: @simd.k(
; CHECK-NOT: icmp ult <32 x i32>
; CHECK-COUNT-4: load <8 x i32>
; CHECK-NOT: gather
define ptx_kernel void @k(ptr %a, ptr %b, i32 %n) {
  %x = call i32 @x()
  %i = call i32 @down_lines(i32 %n)
  %v = call i32 @get(ptr %a, i32 %i)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- runs in the order of the lanes are stored whole
; CHECK: @simd.k(
; CHECK-COUNT-8: store <4 x i32>
define ptx_kernel void @k(ptr %a, i32 %n) {
  %x = call i32 @x()
  %i = call i32 @along_lines(i32 %n)
  call void @put(ptr %a, i32 %i, i32 %x)
  ret void
}

;--- others are not, as they may overlap
; CHECK: @simd.k(
; CHECK-NOT: store <8 x i32>
define ptx_kernel void @k(ptr %a, i32 %n) {
  %x = call i32 @x()
  %i = call i32 @down_lines(i32 %n)
  call void @put(ptr %a, i32 %i, i32 %x)
  ret void
}

;--- a stride that differs between lanes makes no runs
; CHECK: @simd.k(
; CHECK-NOT: load <4 x i32>
; CHECK: gather
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %n = call i32 @get(ptr %a, i32 %x)
  %i = call i32 @along_lines(i32 %n)
  %v = call i32 @get(ptr %a, i32 %i)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}
