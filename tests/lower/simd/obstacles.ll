; RUN: --verbose

;--- a vector within a struct needs fibers
; CHECK: runs on fibers: it has a vector that cannot be taken apart
define ptx_kernel void @k(ptr %b) {
  %x = call i32 @x()
  store {i32, <2 x float>} zeroinitializer, ptr %b
  ret void
}

;--- the block's barrier does not
; CHECK-NOT: runs on fibers
; CHECK: @simd.k(
define ptx_kernel void @k(ptr %b) {
  %x = call i32 @x()
  call void @cushim_barrier()
  call void @put(ptr %b, i32 %x, i32 %x)
  ret void
}
