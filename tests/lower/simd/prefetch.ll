declare i32 @llvm.smax.i32(i32, i32)

; blockIdx.x * 64 + threadIdx.x
define internal i32 @global_x() {
  %x = call i32 @x()
  %block = call i32 @cushim_read_register(i32 5)
  %first = mul nsw i32 %block, 64
  %i = add nsw i32 %first, %x
  ret i32 %i
}

;--- a later block's elements are asked for, once for neighbours
; CHECK: @llvm.umax.i64(i64 512, i64 256)
; CHECK-COUNT-2: call void @llvm.prefetch
; CHECK-NOT: call void @llvm.prefetch
define ptx_kernel void @k(ptr %a) {
  %i = call i32 @global_x()
  %next = add nsw i32 %i, 1
  %v = call i32 @get(ptr %a, i32 %next)
  call void @put(ptr %a, i32 %i, i32 %v)
  ret void
}

;--- Zen follows such a stream by itself
; RUN: --cpu=znver3
; CHECK-NOT: llvm.prefetch
define ptx_kernel void @k(ptr %a) {
  %i = call i32 @global_x()
  call void @put(ptr %a, i32 %i, i32 77)
  ret void
}

;--- the slope may be a parameter, and pass through a clamp
; CHECK: mul i64 1, %
; CHECK: call void @llvm.prefetch
define ptx_kernel void @k(ptr %a, i32 %n) {
  %x = call i32 @x()
  %block = call i32 @cushim_read_register(i32 5)
  %row = mul nsw i32 %block, %n
  %clamped = call i32 @llvm.smax.i32(i32 %row, i32 0)
  %i = add nsw i32 %clamped, %x
  call void @put(ptr %a, i32 %i, i32 77)
  ret void
}

;--- what every block reads is in the cache already
; CHECK-NOT: llvm.prefetch
define ptx_kernel void @k(ptr %a) {
  %x = call i32 @x()
  call void @put(ptr %a, i32 %x, i32 77)
  ret void
}

;--- so is what the last round read
; CHECK-NOT: llvm.prefetch
define ptx_kernel void @k(ptr %a, ptr %b, i32 %n) {
entry:
  %first = call i32 @global_x()
  br label %loop
loop:
  %j = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%added, %loop]
  %i = add nsw i32 %first, %j
  %v = call i32 @get(ptr %a, i32 %i)
  %added = add i32 %sum, %v
  %next = add nuw nsw i32 %j, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  store i32 %added, ptr %b
  ret void
}
