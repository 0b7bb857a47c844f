;--- additions at one address are combined
; CHECK: [[SUM:%[^ ]+]] = call i32 @llvm.vector.reduce.add
; CHECK-NEXT: atomicrmw add ptr {{.*}}, i32 [[SUM]]
define ptx_kernel void @k(ptr %b) {
  %x = call i32 @x()
  %old = atomicrmw add ptr %b, i32 %x monotonic
  ret void
}

;--- not if each lane needs its own old value of an uneven sum
; CHECK: @simd.k(
; CHECK-NOT: reduce.add
; CHECK: atomicrmw add
define ptx_kernel void @k(ptr %a, ptr %b) {
  %x = call i32 @x()
  %old = atomicrmw add ptr %a, i32 %x monotonic
  call void @put(ptr %b, i32 %x, i32 %old)
  ret void
}

;--- shared memory needs no atomic instruction
; CHECK: @simd.k(
; CHECK-NOT: atomicrmw
; CHECK: xor i32 {{.*}}, 77
; CHECK-NOT: atomicrmw
define ptx_kernel void @k(ptr %a) {
  %x = call i32 @x()
  %shared = call ptr @cushim_dynamic_shared()
  %i = call i32 @get(ptr %a, i32 %x)
  %p = call ptr @at(ptr %shared, i32 %i)
  %old = atomicrmw xor ptr %p, i32 77 monotonic
  ret void
}

;--- a full fence is a locked instruction on x86
; CHECK: atomicrmw volatile xchg ptr {{.*}} seq_cst
define ptx_kernel void @k(ptr %a) {
  store volatile i32 1, ptr %a
  fence seq_cst
  ret void
}
