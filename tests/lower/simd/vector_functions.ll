; A recursion that a warp goes through together.
define internal i32 @cushim.device.f(i32 %value, i32 %depth) noinline {
  %ends = icmp eq i32 %depth, 0
  br i1 %ends, label %end, label %deeper
deeper:
  %less = sub i32 %depth, 1
  %below = call i32 @cushim.device.f(i32 %value, i32 %less)
  %product = mul i32 %below, %below
  ret i32 %product
end:
  ret i32 %value
}

;--- a uniform argument stays a scalar at every level
; CHECK: call <32 x i32> @simd.f(i32 -1, {{.*}}, <32 x i32> %{{[^,]*}}, i32 5)
; CHECK: define internal <32 x i32> @simd.f({{.*}}, <32 x i32> %{{[^,]*}}, i32 %{{[^,]*}})
; CHECK: call <32 x i32> @simd.f(
; CHECK-NOT: @simd.f.
define ptx_kernel void @k(ptr %b) {
  %x = call i32 @x()
  %v = call i32 @cushim.device.f(i32 %x, i32 5)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- one that waits becomes part of the kernel instead
; CHECK-NOT: @simd.g(
; CHECK: define internal void @simd.k(
; CHECK: call ptr @cushim_thread_stacks()
; CHECK-NOT: @simd.g(
define internal i32 @cushim.device.g(i32 %depth) noinline {
  call void @cushim_barrier()
  %ends = icmp eq i32 %depth, 0
  br i1 %ends, label %end, label %deeper
deeper:
  %less = sub i32 %depth, 1
  %below = call i32 @cushim.device.g(i32 %less)
  %product = mul i32 %below, %depth
  ret i32 %product
end:
  ret i32 1
}

define ptx_kernel void @k(ptr %b) {
  %x = call i32 @x()
  %v = call i32 @cushim.device.g(i32 5)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}
