; RUN: --run=%simd..tidy_regions

;--- a loaded value crosses a barrier in a slot
; CHECK: [[VALUE:%[^ ]+]] = load i32
; CHECK: @cushim.slot_store(i32 0, i32 %
; CHECK-NEXT: @cushim.suspend(i32 1,
; CHECK: define
; CHECK: [[KEPT:%[^ ]+]] = call i32 @cushim.slot_load(i32 0)
; CHECK: store i32 [[KEPT]]
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %v = call i32 @get(ptr %a, i32 %x)
  call void @cushim_barrier()
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- an index is computed again
; CHECK-NOT: slot_store
; CHECK: call void @cushim.suspend(i32 1,
; CHECK: define
; CHECK: mul {{.*}}, 3
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %v = mul i32 %x, 3
  call void @put(ptr %a, i32 %x, i32 %v)
  call void @cushim_barrier()
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}

;--- without a barrier there is one region
; CHECK: define {{.*}} @simd.region
; CHECK-NOT: {{define|suspend|slot}}
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %v = call i32 @get(ptr %a, i32 %x)
  call void @put(ptr %b, i32 %x, i32 %v)
  ret void
}
