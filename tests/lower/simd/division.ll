;--- a common divisor becomes a reciprocal
; CHECK: fdiv double
; CHECK: fmul <32 x double>
define ptx_kernel void @k(ptr %b, i32 %n) {
  %x = call i32 @x()
  %v = sdiv i32 %x, %n
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- a divisor for each lane does not
; CHECK: @simd.k(
; CHECK-NOT: fdiv double
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %n = call i32 @get(ptr %a, i32 %x)
  %v = sdiv i32 %x, %n
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- a constant divisor is left to LLVM
; CHECK-NOT: fdiv
; CHECK: sdiv <32 x i32>
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %n = call i32 @get(ptr %a, i32 %x)
  %v = sdiv i32 %n, 7
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- 64 bits are tried as 32 first
; CHECK: @llvm.vector.reduce.or.v32i64
; CHECK: fmul <32 x double>
; CHECK: udiv i64
define ptx_kernel void @k(ptr %b, i64 %n) {
  %x = call i32 @x()
  %wide = zext i32 %x to i64
  %quotient = udiv i64 %wide, %n
  %v = trunc i64 %quotient to i32
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}
