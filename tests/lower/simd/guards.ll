;--- a parameter is tested once for the warp
; CHECK: @simd.k(
; CHECK-NOT: icmp {{.*}} <32 x i64>
; CHECK: call {{.*}} @cushim_guard_series
define ptx_kernel void @k(ptr %b) {
  %x = call i32 @x()
  call void @put(ptr %b, i32 %x, i32 %x)
  ret void
}

;--- loaded pointers are tested in every lane
; CHECK: icmp {{.*}} <32 x i64>
; CHECK: call {{.*}} @cushim_guard_lanes
define ptx_kernel void @k(ptr %a) {
  %x = call i32 @x()
  %at = getelementptr ptr, ptr %a, i32 %x
  %p = load ptr, ptr %at
  store i32 77, ptr %p
  ret void
}

;--- shared memory is not tested
; CHECK: @simd.k(
; CHECK-NOT: cushim_guard
; CHECK: store <32 x i32>
; CHECK-NOT: cushim_guard
define ptx_kernel void @k() {
  %x = call i32 @x()
  %shared = call ptr @cushim_dynamic_shared()
  call void @put(ptr %shared, i32 %x, i32 %x)
  ret void
}
